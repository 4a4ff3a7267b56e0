#include "stats/metrics.h"

#include <stdexcept>

#include "stats/ranking.h"

namespace interlock {
namespace {

double ratio(double part, std::size_t whole) { return whole == 0 ? 0 : part / whole; }

void count(LabelScore& counts, Truth truth, Truth predicted) {
  const bool said_yes = predicted == Truth::yes;
  if (truth == Truth::yes) ++(said_yes ? counts.true_positives : counts.false_negatives);
  if (truth == Truth::no) ++(said_yes ? counts.false_positives : counts.true_negatives);
}

}  // namespace

double LabelScore::precision() const { return ratio(true_positives, true_positives + false_positives); }

double LabelScore::recall() const { return ratio(true_positives, support()); }

double LabelScore::f1() const { return ratio(2 * true_positives, true_positives + false_positives + support()); }

Scores score(const LabelMatrix& truth, const LabelMatrix& predicted) {
  if (predicted.rows() != truth.rows() || predicted.columns() != truth.columns()) {
    throw std::invalid_argument("the predictions and the true labels differ in shape");
  }
  std::vector<LabelScore> labels(truth.columns());
  LabelScore pooled;
  for (std::size_t row = 0; row < truth.rows(); ++row) {
    for (std::size_t label = 0; label < truth.columns(); ++label) {
      count(labels[label], truth(row, label), predicted(row, label));
      count(pooled, truth(row, label), predicted(row, label));
    }
  }
  double f1_sum = 0;
  std::size_t coded_labels = 0;
  for (const LabelScore& label : labels) {
    f1_sum += label.f1();
    if (label.known() > 0) ++coded_labels;
  }
  return {.micro_f1 = pooled.f1(),
          .macro_f1 = ratio(f1_sum, coded_labels),
          .hamming = ratio(pooled.false_positives + pooled.false_negatives, pooled.known()),
          .labels = std::move(labels)};
}

std::optional<double> area_under_roc(const Matrix<float>& scores, const LabelMatrix& truth, std::size_t label) {
  double area = 0;
  Cut last;
  for (const Cut& cut : rank_label(scores, truth, label)) {
    area += 0.5 * (cut.true_positives + last.true_positives) * (cut.false_positives - last.false_positives);
    last = cut;
  }
  const std::size_t pairs = last.true_positives * last.false_positives;
  if (pairs == 0) return std::nullopt;
  return area / pairs;
}

double mean_auc(const Matrix<float>& scores, const LabelMatrix& truth) {
  double sum = 0;
  std::size_t labels = 0;
  for (std::size_t label = 0; label < truth.columns(); ++label) {
    if (const std::optional<double> area = area_under_roc(scores, truth, label)) {
      sum += *area;
      ++labels;
    }
  }
  return labels == 0 ? 0.5 : sum / labels;
}

}  // namespace interlock
