#pragma once

#include "text/recipes/ancestor.h"
#include "text/recipes/corrected.h"
#include "text/recipes/retrain_options.h"

namespace interlock {

// All that training reads.
struct TrainingInput {
  Reports reports;  // As corrected.
  std::optional<CorrectionCounts> corrections;
  std::optional<Ancestor> ancestor;
};

// With both a model and corrections, `files` may be empty. What was skipped, used and left goes to `progress.note`.
TrainingInput read_training_input(const std::vector<Path>& files, ReadOptions reading, const RetrainOptions& options,
                                  const DeviceOptions& device = {}, const Progress& progress = {});

}  // namespace interlock
