#include "stats/bootstrap.h"

#include "base/random.h"
#include "stats/metrics.h"

namespace interlock {
namespace {

constexpr std::size_t kRounds = 1000;

// [micro-F1 and macro-F1 and each label's, the whole set and each resampling]. The resamplings are always the same.
Matrix<double> resampled_f1(const LabelMatrix& truth, const LabelMatrix& predicted) {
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
  Matrix<double> f1(2 + truth.columns(), 1 + kRounds);
  f1(0, 0) = whole.micro_f1;
  f1(1, 0) = whole.macro_f1;
  for (std::size_t label = 0; label < truth.columns(); ++label) f1(2 + label, 0) = whole.labels[label].f1();
  Random random(0);
  for (std::size_t round = 1; round <= kRounds; ++round) {
    std::vector<LabelScore> labels(truth.columns());
    LabelScore all;
    for (std::size_t draw = 0; draw < cells.size(); ++draw) {
      for (const auto& [label, count] : cells[random.below(cells.size())]) ++(labels[label].*count), ++(all.*count);
    }
    f1(0, round) = all.f1();
    for (std::size_t label = 0; label < labels.size(); ++label) {
      f1(2 + label, round) = labels[label].f1();
      f1(1, round) += labels[label].f1() / scored;
    }
  }
  return f1;
}

F1Intervals intervals_of(Matrix<double> f1) {
  const auto around = [&](std::size_t measure) -> Estimate {
    const std::span<double> draws = f1.row(measure).subspan(1);
    std::ranges::sort(draws);
    return {f1(measure, 0), draws[kRounds / 40], draws[kRounds - 1 - kRounds / 40]};
  };
  F1Intervals intervals{around(0), around(1)};
  for (std::size_t measure = 2; measure < f1.rows(); ++measure) intervals.labels.push_back(around(measure));
  return intervals;
}

}  // namespace

F1Intervals bootstrap_f1(const LabelMatrix& truth, const LabelMatrix& predicted) {
  return intervals_of(resampled_f1(truth, predicted));
}

F1Intervals bootstrap_f1_change(const LabelMatrix& truth, const LabelMatrix& before, const LabelMatrix& after) {
  const Matrix<double> subtracted = resampled_f1(truth, before);
  Matrix<double> change = resampled_f1(truth, after);
  std::ranges::transform(change.values(), subtracted.values(), change.values().begin(), std::minus());
  return intervals_of(std::move(change));
}

}  // namespace interlock
