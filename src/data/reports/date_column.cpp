#include "data/reports/date_column.h"

#include <algorithm>

namespace interlock {

void DateColumn::add(const ReportFile& file, std::size_t report) {
  const std::optional<std::size_t> column = file.layout().date;
  if (!column || is_blank(file.table().row()[*column])) return;
  const DateReadings readings = read_month(file.table().row()[*column].text);
  if (readings.day_first || readings.month_first) {
    rows_.emplace_back(report, readings);
  } else {
    file.table().notes().count("taken as undated, since the date is in no known form", file.table().where().line);
  }
}

void DateColumn::finish(ReportFile& file, std::vector<std::optional<std::chrono::year_month>>& months) const {
  const auto every = [&](auto&& holds) {
    return std::ranges::all_of(rows_, holds, [](const auto& row) { return row.second; });
  };
  const bool day_first = every([](const DateReadings& date) { return date.day_first.has_value(); });
  const bool month_first = every([](const DateReadings& date) { return date.month_first.has_value(); });
  if (day_first == month_first && !every([](const DateReadings& date) { return date.day_first == date.month_first; })) {
    file.table().notes().remark(
        "its dates are not used, since the day or the month could come first; write 2024-03-01");
    return;
  }
  for (const auto& [report, readings] : rows_) {
    const auto month = day_first ? readings.day_first : readings.month_first;
    months[report] = months[report] ? std::min(months[report], month) : month;
  }
}

}  // namespace interlock
