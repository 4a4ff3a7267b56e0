#pragma once

#include <memory>

#include "neural/ops/device_options.h"
#include "text/recipes/lesson.h"
#include "text/scorers/scorer.h"

namespace interlock {

struct Fitted {
  std::shared_ptr<const Scorer> scorer;
  Matrix<float> logits;  // Of the lesson's validation rows, each from weights that were not trained on it.
  History history;
  std::string provenance;  // As in `TextModel`.
};

// NASP-T's training: a pretrained encoder under weighted cross-entropy and a rule loss.
// `judge` gives the F1 of the validation rows' logits. The fingerprint of `checkpoints` is filled in here.
Fitted fine_tune(const Reports& reports, const Lesson& lesson, TrainOptions options, const DeviceOptions& device,
                 const std::function<double(const Matrix<float>&)>& judge, Checkpoints checkpoints,
                 const Progress& progress);

// Logistic regression on n-grams, under the same losses. It takes seconds, and writes no checkpoint.
Fitted fit_ngrams(const Reports& reports, const Lesson& lesson, const TrainOptions& options, const Progress& progress);

std::string provenance_of(const Reports& reports, const TrainOptions& options, const std::string& revision);

}  // namespace interlock
