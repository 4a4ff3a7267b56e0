#include "data/reports/columns.h"

#include <algorithm>

#include "base/names.h"
#include "data/tables/notes.h"

namespace interlock {
namespace {

// `name_key`, with the marks that people put between words made spaces.
std::string words_of(std::string_view name) {
  std::string words(name);
  std::ranges::replace_if(words, [](char c) { return std::string_view("|/_.:()").find(c) != std::string::npos; }, ' ');
  return name_key(words);
}

}  // namespace

std::string_view short_name(std::string_view column) {
  const std::size_t mark = column.rfind(kGroupMark);
  return mark == std::string_view::npos ? column : column.substr(mark + kGroupMark.size());
}

std::vector<std::size_t> find_columns(const std::vector<std::string>& columns, std::string_view name) {
  std::vector<std::size_t> found;
  const auto search = [&](const auto& matches) {
    if (!found.empty()) return;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (matches(columns[i])) found.push_back(i);
    }
  };
  const std::string words = words_of(name);
  search([&](std::string_view column) { return column == name; });
  search([&](std::string_view column) { return words_of(column) == words; });
  search([&](std::string_view column) { return words_of(short_name(column)) == words; });
  return found;
}

bool ends_with_name(std::string_view column, std::string_view name) {
  std::string words = " " + words_of(column);
  words.erase(words.find_last_not_of("0123456789 ") + 1);
  return words.ends_with(" " + words_of(name));
}

std::string suggest_column(const std::vector<std::string>& columns, std::string_view name) {
  // What was taken for a header may be a report, so only what looks like a name is shown.
  constexpr std::size_t kLongestShown = 60;
  std::vector<std::string> names;
  for (const std::string& column : columns) {
    const bool is_name = column.size() <= kLongestShown && std::ranges::count(short_name(column), ' ') < 3;
    if (is_name && !column.empty()) names.push_back(column);
  }
  const std::string nearest = did_you_mean(name, names);
  return !nearest.empty() || names.empty() ? nearest : "; the columns include " + quoted_list(names);
}

}  // namespace interlock
