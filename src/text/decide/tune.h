#pragma once

#include "text/model.h"
#include "text/recipes/options.h"

namespace interlock {

// Reports' logits, from weights that were not trained on them, and their true labels.
struct Scored {
  Matrix<float> logits;
  LabelMatrix truth;
};

// Sets the thresholds and rule costs of a model that has its calibrator, and measures its recall goals.
// `more` has calibrated logits of further reports, or none. They steady the thresholds and costs, but recall is
// promised on `validation` alone. The paper's recipe gives soft rules no say.
void tune_decisions(TextModel& model, const Scored& validation, const Scored& more, const TrainOptions& options,
                    const Progress& progress);

}  // namespace interlock
