#include "data/reports/label_column.h"

#include <algorithm>

#include "data/reports/label_cells.h"

namespace interlock {

void LabelColumn::add(std::size_t row, const Cell& cell, std::size_t line) {
  const std::string_view text = trimmed(cell.text);
  const auto [entry, added] = indices_.try_emplace(std::string(1, static_cast<char>(cell.kind)).append(text),
                                                   static_cast<std::uint32_t>(values_.size()));
  if (added) values_.push_back({std::string(text), cell.kind, parse_flag(text), line});
  rows_.resize(row);
  rows_.push_back(entry->second);

  const std::optional<Truth> flag = values_[entry->second].flag;
  if (!flag && misfits_++ == 0) first_misfit_ = line;
  if (flag && *flag != Truth::unknown) ++flags_;
}

bool LabelColumn::mixes_zero_and_minus_one() const {
  const auto holds = [&](double number) {
    return std::ranges::any_of(values_, [&](const Value& value) { return parse_number(value.text) == number; });
  };
  return holds(0) && holds(-1);
}

bool LabelColumn::has_text(std::string_view part) const {
  return std::ranges::any_of(values_, [&](const Value& value) {
    const bool is_bracketed = value.text.starts_with('[') && value.text.ends_with(']');
    return value.kind == Cell::Kind::text && !is_bracketed && value.text.find(part) != std::string::npos;
  });
}

std::string LabelColumn::separator() const {
  for (const char* separator : {";", "|", "\n", ","}) {
    if (has_text(separator)) return separator;
  }
  return ";";
}

}  // namespace interlock
