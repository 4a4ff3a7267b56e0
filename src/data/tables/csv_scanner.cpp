#include "data/tables/csv_scanner.h"

#include <algorithm>

#include "data/tables/input.h"

namespace interlock {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

std::size_t skip_spaces(std::string_view bytes, std::size_t at) {
  while (at < bytes.size() && bytes[at] == ' ') ++at;
  return at;
}

std::size_t closing_quote(std::string_view bytes, std::size_t opening) {
  std::size_t at = bytes.find('"', opening + 1);
  while (at != kNone && bytes.substr(at).starts_with("\"\"")) at = bytes.find('"', at + 2);
  return at;
}

}  // namespace

CsvScanner::CsvScanner(char separator) {
  for (const char byte : {separator, '\n', '\r'}) ends_cell_[static_cast<unsigned char>(byte)] = true;
}

CsvScanner::Result CsvScanner::scan(std::string_view bytes, bool last, std::vector<Cell>& cells) {
  cells.clear();
  escaped_.clear();
  std::size_t lines = 0;
  std::size_t at = 0;
  bool quoted = false;
  for (;; ++at) {
    const std::size_t opening = skip_spaces(bytes, at);
    quoted = opening < bytes.size() && bytes[opening] == '"';
    if (quoted) {
      const std::size_t closing = closing_quote(bytes, opening);
      if (closing == kNone) return {last ? Status::open_quote : Status::cut_short, opening, lines};
      const std::string_view text = bytes.substr(opening + 1, closing - opening - 1);
      const std::size_t after = skip_spaces(bytes, closing + 1);
      if (after == bytes.size() || ends_cell(bytes[after])) {
        if (text.find('"') != kNone) escaped_.push_back(cells.size());
        cells.push_back({text, Cell::Kind::text});
        lines += count_line_ends(text);
        at = after;
      } else if (std::ranges::any_of(text, [this](char byte) { return ends_cell(byte); })) {
        return {Status::open_quote, opening, lines};  // What seemed to close it opens a later cell.
      } else {
        quoted = false;  // As in: "Stop" he said.
      }
    }
    if (!quoted) {
      const std::size_t start = at;
      while (at < bytes.size() && !ends_cell(bytes[at])) ++at;
      cells.emplace_back(std::string_view(bytes.data() + start, at - start), Cell::Kind::text);
    }
    if (at == bytes.size() || bytes[at] == '\n' || bytes[at] == '\r') break;
  }
  if (at + 1 >= bytes.size() && !last) return {Status::cut_short};  // The next byte may be the LF of a CRLF.
  if (!escaped_.empty()) undouble_quotes(cells, at);
  // "" alone is how a table of one column keeps a blank cell.
  const bool empty = std::ranges::all_of(cells, is_blank) && !(quoted && cells.size() == 1);
  return {empty ? Status::empty_row : Status::row, at + line_end_size(bytes.substr(at)), lines + 1};
}

void CsvScanner::undouble_quotes(std::vector<Cell>& cells, std::size_t row_bytes) {
  unescaped_.clear();
  unescaped_.reserve(row_bytes);  // So that earlier cells stay where they are.
  for (const std::size_t index : escaped_) {
    const std::string_view text = cells[index].text;
    const std::size_t start = unescaped_.size();
    for (std::size_t i = 0; i < text.size(); i += text[i] == '"' ? 2 : 1) unescaped_ += text[i];
    cells[index].text = std::string_view(unescaped_).substr(start);
  }
}

}  // namespace interlock
