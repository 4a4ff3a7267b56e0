#include "text/recipes/validation.h"

#include <cmath>

#include "base/error.h"
#include "stats/metrics.h"
#include "stats/thresholds.h"
#include "text/scorers/scorer.h"

namespace interlock {
namespace {

LabelMatrix labels_of(const Matrix<float>& logits, const LabelMatrix& truth, const TrainOptions& options) {
  const Matrix<float> scores = to_scores(logits);
  return apply_thresholds(
      scores, options.tune_thresholds ? tune_thresholds(scores, truth) : std::vector(truth.columns(), 0.5F));
}

// Even an untrained output layer moves a logit by ten times this from one report to another.
bool is_constant(const Matrix<float>& logits) {
  constexpr float kRounding = 1e-3F;
  for (std::size_t row = 1; row < logits.rows(); ++row) {
    for (std::size_t label = 0; label < logits.columns(); ++label) {
      if (std::abs(logits(row, label) - logits(0, label)) > kRounding * std::max(1.0F, std::abs(logits(0, label))))
        return false;
    }
  }
  return logits.rows() > 1;
}

bool has_one_answer(const LabelMatrix& labels) {
  return std::ranges::equal(labels.values().subspan(labels.columns()),
                            labels.values().first(labels.values().size() - labels.columns()));
}

}  // namespace

double validation_f1(const Matrix<float>& logits, const LabelMatrix& truth, const TrainOptions& options) {
  return score(truth, labels_of(logits, truth, options)).micro_f1;
}

double f1_change(const Matrix<float>& before, const Matrix<float>& after, const LabelMatrix& truth) {
  const std::vector thresholds(truth.columns(), shared_threshold(to_scores(before), truth));
  const auto f1 = [&](const Matrix<float>& logits) {
    return score(truth, apply_thresholds(to_scores(logits), thresholds)).micro_f1;
  };
  return f1(after) - f1(before);
}

void require_learning(const Matrix<float>& logits, const LabelMatrix& truth, const TrainOptions& options,
                      const Progress& progress) {
  if (is_constant(logits) || (has_one_answer(labels_of(logits, truth, options)) && !has_one_answer(truth))) {
    throw Failure(
        "training collapsed: the model ignores its input, and gives every validation report the same answer; "
        "check that --text names the narrative, and for a transformer lower --learning-rate or --beta");
  }
  constexpr double kBarelyAboveChance = 0.55;
  if (const double auc = mean_auc(logits, truth); auc < kBarelyAboveChance) {
    progress.note(
        fmt::format("Warning: the model ranks validation reports no better than chance (mean AUC {:.2f}). "
                    "It needs more reports or more epochs.",
                    auc));
  }
}

}  // namespace interlock
