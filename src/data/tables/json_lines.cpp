#include "data/tables/json_lines.h"

#include <simdjson.h>

#include <algorithm>
#include <unordered_map>

namespace interlock {
namespace {

class JsonLines final : public Table {
 public:
  explicit JsonLines(Input input) : Table(input.name()), input_(std::move(input)) {}

  bool may_gain_columns() const override { return true; }

  bool next() override {
    const std::optional<std::string_view> line = take_filled_line(input_);
    if (line) parse(*line);
    return line.has_value();
  }

 private:
  void parse(std::string_view line) {
    padded_.assign(line).append(simdjson::SIMDJSON_PADDING, ' ');
    std::ranges::fill(row_, Cell{});
    try {
      simdjson::ondemand::document document = parser_.iterate(padded_.data(), line.size(), padded_.size());
      for (simdjson::ondemand::field field : document.get_object()) {
        const std::size_t column = column_of(field.unescaped_key(true));
        if (row_[column].kind != Cell::Kind::absent) {
          throw InputError(where_, "the key \"{}\" is given twice", columns_[column]);
        }
        row_[column] = cell_of(field.value());
      }
      if (!document.at_end()) throw simdjson::simdjson_error(simdjson::TRAILING_CONTENT);
    } catch (const simdjson::simdjson_error& error) {
      throw InputError(where_, "this line is not one whole JSON object ({})", error.what());
    }
  }

  std::size_t column_of(std::string_view key) {
    const auto [entry, added] = positions_.try_emplace(std::string(key), columns_.size());
    if (added) {
      if (columns_.size() == kMaxColumns) throw InputError(where_, "more than {} different keys", kMaxColumns);
      columns_.emplace_back(key);
      row_.emplace_back();
    }
    return entry->second;
  }

  Cell cell_of(simdjson::ondemand::value& value) {
    if (value.raw_json_token().starts_with('"')) return {value.get_string(true), Cell::Kind::text};
    const std::string_view json = trimmed(value.raw_json());
    if (json == "null" || json == "NaN") return {"", Cell::Kind::null};  // Python writes NaN for a missing value.
    // The streaming parser does not look inside what it hands over unread.
    const simdjson::error_code error = checker_.parse(json.data(), json.size()).error();
    if (error != simdjson::SUCCESS && error != simdjson::BIGINT_ERROR) throw simdjson::simdjson_error(error);
    return {json, Cell::Kind::json};
  }

  Input input_;
  std::string padded_;
  simdjson::ondemand::parser parser_;
  simdjson::dom::parser checker_;
  std::unordered_map<std::string, std::size_t> positions_;
};

JsonItem item_of(std::string_view key, simdjson::dom::element value) {
  if (value.is_null()) return {.key = std::string(key)};
  if (value.is_string()) return {std::string(key), std::string(value.get_string().value()), Cell::Kind::text};
  return {std::string(key), simdjson::minify(value), Cell::Kind::json};
}

}  // namespace

std::unique_ptr<Table> open_json_lines(Input input) { return std::make_unique<JsonLines>(std::move(input)); }

std::optional<std::vector<JsonItem>> json_items(std::string_view json) {
  thread_local simdjson::dom::parser parser;
  const simdjson::simdjson_result<simdjson::dom::element> value = parser.parse(json.data(), json.size());
  std::vector<JsonItem> items;
  if (simdjson::dom::array list; value.get(list) == simdjson::SUCCESS) {
    for (const simdjson::dom::element item : list) items.push_back(item_of("", item));
  } else if (simdjson::dom::object object; value.get(object) == simdjson::SUCCESS) {
    for (const auto [key, item] : object) items.push_back(item_of(key, item));
  } else {
    return std::nullopt;
  }
  return items;
}

void each_json_key(std::string_view json, const std::function<void(std::string_view)>& take) {
  thread_local simdjson::ondemand::parser parser;
  const simdjson::padded_string padded(json);
  simdjson::ondemand::document document = parser.iterate(padded);
  for (simdjson::ondemand::field field : document.get_object()) take(field.unescaped_key(true));
}

}  // namespace interlock
