#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace interlock {

// Stands between the group and the name of a column with two header rows: "Report 1 | Narrative".
inline constexpr std::string_view kGroupMark = " | ";

// The column's name without its group.
std::string_view short_name(std::string_view column);

// The columns that a user means by `name`: those spelt exactly so; or else in another case or punctuation
// ("report 1/narrative"); or else with that short name.
std::vector<std::size_t> find_columns(const std::vector<std::string>& columns, std::string_view name);

// Whether `column` is `name`, perhaps after a group and before a repeat's number: "Report 1_Narrative", "Narrative.1".
bool ends_with_name(std::string_view column, std::string_view name);

// The end of a message about a missing column: the nearest name, or the names that there are.
std::string suggest_column(const std::vector<std::string>& columns, std::string_view name);

}  // namespace interlock
