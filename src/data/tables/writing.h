#pragma once

#include <string>
#include <string_view>

#include "data/tables/cell.h"

namespace interlock {

// Whether a spreadsheet would run the text as a formula. A number such as -5 is none.
bool is_formula(std::string_view text);

// The text as a CSV cell: in quotes if need be, and after an apostrophe if it is a formula.
std::string csv_cell(std::string_view text);

std::string json_string(std::string_view text);
std::string json_value(const Cell& cell);

}  // namespace interlock
