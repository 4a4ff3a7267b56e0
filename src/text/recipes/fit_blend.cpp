#include <fmt/format.h>

#include <numeric>

#include "stats/platt.h"
#include "text/recipes/fit.h"
#include "text/scorers/blend.h"

namespace interlock {
namespace {

Fitted fit_blend(const TextCourse& course, const Lesson& lesson, const Learner& ngrams, const Learner& transformer) {
  const Inheritance* old = course.inheritance;
  // N-grams also learn the validation reports, which cross-validation still scores fairly. Those come last.
  const Lesson wide = cross_validating(lesson, course.reports);
  const Fitted linear = ngrams(wide);
  const Fitted neural = transformer(lesson);

  const LabelMatrix wide_truth = course.fair_truth(wide.validation_rows);
  const std::vector<float> base = base_logits(course.reports.labels.select(wide.validation_rows));
  Calibrator calibrator(linear.logits, wide_truth, base);
  if (old != nullptr) old->keep_calibration(calibrator, old->ancestor().ngrams);
  std::vector<std::size_t> places(wide.validation_rows.size());
  std::iota(places.begin(), places.end(), 0);
  const std::span<const std::size_t> trained = std::span(places).first(lesson.training_rows.size());
  const std::vector logits{linear.logits.select(std::span(places).subspan(trained.size())), neural.logits};

  // Plain cross-entropy leaves a transformer's labels on one scale. The paper's devices shift each by itself.
  const LabelMatrix truth = course.fair_truth(lesson.validation_rows);
  const bool is_shifted =
      course.options.class_weights == true || course.options.augment == true || course.options.beta > 0;
  Calibrator correction = is_shifted ? Calibrator(neural.logits, truth, base) : Calibrator();
  if (old != nullptr) old->keep_calibration(correction, old->ancestor().transformer);
  const BlendWeights weights = old != nullptr && old->keeps_decisions()
                                   ? old->ancestor().blend
                                   : fit_blend_weights(calibrator(logits[0]), correction(logits[1]), truth);

  std::vector<BlendScorer::Part> parts{{linear.scorer, calibrator, weights.first}};
  if (weights.second > 0) parts.push_back({neural.scorer, correction, weights.second});
  course.progress.note(weights.second > 0
                           ? fmt::format("Validation weights the n-grams {:.2f} and the transformer {:.2f}.",
                                         weights.first, weights.second)
                           : "The transformer adds nothing on the validation reports, and is left out.");
  const auto blend = std::make_shared<BlendScorer>(std::move(parts), weights.offset);
  return {blend, blend->combine(logits), neural.history,
          Scored{calibrator(linear.logits.select(trained)), wide_truth.select(trained)}};
}

}  // namespace

Learner blend_learner(const TextCourse& course, Learner ngrams, Learner transformer) {
  return [&course, linear = std::move(ngrams), neural = std::move(transformer)](const Lesson& lesson) {
    return fit_blend(course, lesson, linear, neural);
  };
}

}  // namespace interlock
