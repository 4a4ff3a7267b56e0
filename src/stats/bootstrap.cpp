#include "stats/bootstrap.h"

#include "base/random.h"
#include "stats/metrics.h"

namespace interlock {

F1Intervals bootstrap_f1(const LabelMatrix& truth, const LabelMatrix& predicted) {
  constexpr std::size_t kRounds = 1000;
  const Scores whole = score(truth, predicted);
  // F1 ignores true negatives, which most cells are.
  using Count = std::size_t LabelScore::*;
  std::vector<std::vector<std::pair<std::size_t, Count>>> cells(truth.rows());
  for (std::size_t row = 0; row < truth.rows(); ++row) {
    for (std::size_t label = 0; label < truth.columns(); ++label) {
      const bool said = predicted(row, label) == Truth::yes;
      if (truth(row, label) == Truth::yes) {
        cells[row].emplace_back(label, said ? &LabelScore::true_positives : &LabelScore::false_negatives);
      } else if (truth(row, label) == Truth::no && said) {
        cells[row].emplace_back(label, &LabelScore::false_positives);
      }
    }
  }
  const auto scored =
      static_cast<double>(std::max<std::int64_t>(1, std::ranges::count_if(whole.labels, &LabelScore::known)));
  std::vector<double> micro, macro;
  Random random(0);
  for (std::size_t round = 0; round < kRounds; ++round) {
    std::vector<LabelScore> labels(truth.columns());
    LabelScore all;
    for (std::size_t draw = 0; draw < cells.size(); ++draw) {
      for (const auto& [label, count] : cells[random.below(cells.size())]) ++(labels[label].*count), ++(all.*count);
    }
    micro.push_back(all.f1());
    macro.push_back(0);
    for (const LabelScore& label : labels) macro.back() += label.f1() / scored;
  }
  const auto around = [](double value, std::vector<double>& draws) -> Estimate {
    std::ranges::sort(draws);
    return {value, draws[kRounds / 40], draws[kRounds - 1 - kRounds / 40]};
  };
  return {around(whole.micro_f1, micro), around(whole.macro_f1, macro)};
}

}  // namespace interlock
