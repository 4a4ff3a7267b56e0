#include "text/recipes/newest.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace interlock {

std::vector<std::size_t> newest_rows(const Reports& reports, std::span<const std::uint64_t> groups, double share) {
  using Month = std::optional<std::chrono::year_month>;
  if (2 * std::ranges::count(reports.months, Month()) >= std::ssize(reports.months)) return {};
  std::unordered_map<std::uint64_t, Month> earliest;
  for (std::size_t row = 0; row < reports.size(); ++row) {
    Month& month = earliest.try_emplace(groups[row], reports.months[row]).first->second;
    month = std::min(month, reports.months[row]);
  }
  std::map<Month, std::vector<std::size_t>, std::greater<>> by_month;
  for (std::size_t row = 0; row < reports.size(); ++row) by_month[earliest[groups[row]]].push_back(row);

  const double wanted = share * static_cast<double>(reports.size());
  std::vector<std::size_t> rows;
  for (const auto& [month, own] : by_month) {
    const auto held = static_cast<double>(rows.size());
    const double more = held + static_cast<double>(own.size());
    if (!month || more > 2 * wanted || (2 * held >= wanted && more - wanted > wanted - held)) break;
    rows.insert(rows.end(), own.begin(), own.end());
  }
  if (2 * static_cast<double>(rows.size()) < wanted || 2 * rows.size() > reports.size()) return {};
  std::ranges::sort(rows);
  return rows;
}

}  // namespace interlock
