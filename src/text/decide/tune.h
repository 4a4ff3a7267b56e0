#pragma once

#include "text/model.h"
#include "text/recipes/options.h"

namespace interlock {

// Sets the model's calibrator, thresholds and rule costs from the validation reports' logits, and measures its recall
// goals. The paper's recipe calibrates nothing, and gives soft rules no say. `base` is as for `fit_platt`.
void tune_decisions(TextModel& model, const Matrix<float>& logits, const LabelMatrix& truth,
                    std::span<const float> base, const TrainOptions& options, const Progress& progress);

}  // namespace interlock
