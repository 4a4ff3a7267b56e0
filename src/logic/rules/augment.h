#pragma once

#include <vector>

#include "base/labels.h"
#include "logic/rules/rules.h"

namespace interlock {

// Extra training rows: row i of `labels` goes with the text of report `sources[i]`.
struct Augmented {
  std::vector<std::size_t> sources;
  LabelMatrix labels;
};

// NASP-T's augmentation. For each report, and each implication that it violates whose conclusion is one label,
// a copy of its row with that label set. The rows are ordered by report, then by rule.
Augmented augment(const Rules& rules, const LabelNames& names, const LabelMatrix& labels);

}  // namespace interlock
