#pragma once

#include "base/matrix.h"
#include "base/progress.h"
#include "neural/encoders/classifier.h"

namespace interlock {

// The logits of any number of reports, [reports, labels]. Pass a frozen classifier.
Matrix<float> predict_logits(const Classifier& classifier, std::span<const Tokens> reports,
                             const Progress& progress = {});

}  // namespace interlock
