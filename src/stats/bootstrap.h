#pragma once

#include "base/labels.h"
#include "base/wilson.h"

namespace interlock {

struct F1Intervals {
  Estimate micro;
  Estimate macro;
};

// The middle 95% of the scores over 1,000 seeded resamplings of the reports.
F1Intervals bootstrap_f1(const LabelMatrix& truth, const LabelMatrix& predicted);

}  // namespace interlock
