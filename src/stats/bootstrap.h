#pragma once

#include "base/labels.h"
#include "base/wilson.h"

namespace interlock {

struct F1Intervals {
  Estimate micro;
  Estimate macro;
  std::vector<Estimate> labels;
};

// The middle 95% of the scores over 1,000 seeded resamplings of the reports.
F1Intervals bootstrap_f1(const LabelMatrix& truth, const LabelMatrix& predicted);

// The same for `after`'s scores less `before`'s. It is paired: both are scored on each resampling.
F1Intervals bootstrap_f1_change(const LabelMatrix& truth, const LabelMatrix& before, const LabelMatrix& after);

}  // namespace interlock
