#include "data/tables/writing.h"

#include <nlohmann/json.hpp>

#include "base/json.h"

namespace interlock {

bool is_formula(std::string_view text) {
  const std::string_view start = trimmed(text).substr(0, 1);
  return start.find_first_of("=+-@") == 0 && !parse_number(text);
}

std::string csv_cell(std::string_view text) {
  std::string cell = is_formula(text) ? "'" : "";
  // A spreadsheet may be set to split at semicolons or tabs, which would make what follows one a cell of its own.
  if (text.find_first_of(",;\t|\"\r\n") == std::string_view::npos) return cell.append(text);
  cell.insert(0, 1, '"');
  for (const char byte : text) cell.append(byte == '"' ? 2 : 1, byte);
  return cell + '"';
}

std::string json_string(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string json_value(const Cell& cell) {
  if (cell.kind == Cell::Kind::text) return json_string(cell.text);
  return std::string(cell.kind == Cell::Kind::json ? cell.text : "null");
}

}  // namespace interlock
