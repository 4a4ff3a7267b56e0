#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/tables/table.h"

namespace interlock {

// One object a line. Its keys are the columns, and values keep their spelling, so no digit of a long id is lost.
std::unique_ptr<Table> open_json_lines(Input input);

struct JsonItem {
  std::string key;  // Empty in a list.
  std::string text;
  Cell::Kind kind = Cell::Kind::null;
};

// The items of a JSON list or object; nothing if `json` is neither.
std::optional<std::vector<JsonItem>> json_items(std::string_view json);

// The keys of a JSON object that is known to be valid.
void each_json_key(std::string_view json, const std::function<void(std::string_view)>& take);

}  // namespace interlock
