#include "python/decoding.h"

#include <cmath>

#include "base/parallel.h"

namespace interlock::python {

std::vector<double> rule_costs(const Rules& rules, double soft_cost) {
  if (std::isnan(soft_cost) || soft_cost < 0) throw InputError("soft_cost must be 0 or more");
  std::vector<double> costs;
  for (const Rule& rule : rules) costs.push_back(rule.weight ? *rule.weight * soft_cost : kHard);
  return costs;
}

void require_numbers(const Matrix<double>& logits) {
  if (std::ranges::any_of(logits.values(), [](double logit) { return std::isnan(logit); }))
    throw InputError("a score is not a number");
}

LabelMatrix decode_logits(const Decoder& decoder, const Matrix<double>& logits) {
  constexpr std::int64_t kBlock = 256;
  require_numbers(logits);
  LabelMatrix labels(logits.rows(), logits.columns());
  const auto rows = static_cast<std::int64_t>(logits.rows());
  parallel_for(divide_up(rows, kBlock), [&](std::int64_t block) {
    std::vector<float> prices(logits.columns());
    for (std::int64_t row = block * kBlock; row < std::min(rows, (block + 1) * kBlock); ++row) {
      for (std::size_t i = 0; i < prices.size(); ++i) {
        labels(row, i) = logits(row, i) >= 0 ? Truth::yes : Truth::no;
        prices[i] = static_cast<float>(std::abs(logits(row, i)));
      }
      decoder.decode(labels.row(row), prices);
    }
  });
  return labels;
}

}  // namespace interlock::python
