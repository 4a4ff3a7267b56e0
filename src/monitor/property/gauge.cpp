#include "monitor/property/gauge.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "base/names.h"

namespace interlock {
namespace {

template <class T>
void sort_and_merge(std::vector<T>& items) {
  std::ranges::sort(items);
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

}  // namespace

Gauge::Gauge(std::span<const Comparison* const> comparisons) {
  const Comparison& any = *comparisons.front();
  variable_ = {.name = any.other.empty() ? any.column : any.column + " - " + any.other, .values = {}};
  for (const Comparison* comparison : comparisons)
    comparison->text ? texts_.push_back(name_key(*comparison->text)) : cuts_.push_back(comparison->number);
  sort_and_merge(cuts_);
  sort_and_merge(texts_);

  // A column that is compared with numbers has no other text than those named.
  const std::size_t cells = number_cells() + texts_.size() + (takes_numbers() ? 0 : 1);
  std::map<std::vector<bool>, std::uint32_t> by_truth;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    std::vector<bool> truth;
    for (const Comparison* comparison : comparisons) truth.push_back(holds(*comparison, cell));
    const auto [entry, is_new] = by_truth.try_emplace(truth, truths_.size());
    if (is_new) truths_.push_back(std::move(truth));
    values_.push_back(entry->second);
  }
  variable_.values.resize(truths_.size());
  for (std::size_t first = 0, last = 0; first < cells; first = ++last) {
    while (last + 1 < number_cells() && values_[last + 1] == values_[first]) ++last;
    std::string& name = variable_.values[values_[first]];
    name += (name.empty() ? "" : " or ") + describe(first, last);
  }
}

bool Gauge::holds(const Comparison& comparison, std::size_t cell) const {
  const bool differs = comparison.above && comparison.below;
  if (cell >= number_cells()) {
    const std::size_t index = cell - number_cells();
    const bool is_same = comparison.text && index < texts_.size() && texts_[index] == name_key(*comparison.text);
    return is_same ? comparison.equal : differs;
  }
  if (comparison.text) return differs;
  const std::size_t own = 2 * (std::ranges::lower_bound(cuts_, comparison.number) - cuts_.begin()) + 1;
  return cell < own ? comparison.below : cell == own ? comparison.equal : comparison.above;
}

std::string Gauge::describe(std::size_t first, std::size_t last) const {
  if (first >= number_cells())
    return first - number_cells() < texts_.size() ? quote_with(texts_[first - number_cells()], '\'') : "another text";
  if (first == last && first % 2 == 1) return fmt::format("= {}", cuts_[first / 2]);
  const std::string from = first == 0 ? "" : fmt::format("{} {}", first % 2 == 1 ? ">=" : ">", cuts_[(first - 1) / 2]);
  const std::string to =
      last + 1 == number_cells() ? "" : fmt::format("{} {}", last % 2 == 1 ? "<=" : "<", cuts_[last / 2]);
  return from.empty() || to.empty() ? from + to : from + " and " + to;
}

std::vector<Terminal> Gauge::truth(std::size_t index) const {
  std::vector<Terminal> truth;
  truth.reserve(truths_.size());
  for (const std::vector<bool>& own : truths_) truth.push_back(own[index] ? 1 : 0);
  return truth;
}

bool Gauge::singles_out_a_number() const {
  for (std::size_t cell = 1; cell < number_cells(); cell += 2) {
    if (values_[cell - 1] == values_[cell + 1] && values_[cell] != values_[cell - 1]) return true;
  }
  return false;
}

std::uint32_t Gauge::value_of_number(double number) const {
  const auto cut = std::ranges::lower_bound(cuts_, number);
  return values_[2 * (cut - cuts_.begin()) + (cut != cuts_.end() && *cut == number ? 1 : 0)];
}

void Gauge::weigh(double reading, double sigma, std::vector<double>& weights) const {
  weights.assign(truths_.size(), 0);
  // Each stretch is taken from the tail that it lies in, which keeps the digits of a small probability.
  double before = 0;
  bool was_below = true;
  for (std::size_t i = 0; i <= cuts_.size(); ++i) {
    const bool is_below = i < cuts_.size() && cuts_[i] < reading;
    const double tail =
        i < cuts_.size() ? std::erfc(std::abs(cuts_[i] - reading) / (sigma * std::numbers::sqrt2)) / 2 : 0;
    weights[values_[2 * i]] += is_below == was_below ? std::abs(tail - before) : std::max(0.0, 1 - tail - before);
    before = tail;
    was_below = is_below;
  }
}

}  // namespace interlock
