#pragma once

#include <memory>

#include "neural/ops/device_options.h"
#include "text/recipes/lesson.h"
#include "text/scorers/scorer.h"

namespace interlock {

struct FineTuned {
  std::shared_ptr<const Scorer> scorer;
  History history;
  std::string provenance;  // As in `TextModel`.
};

// NASP-T's training: a pretrained encoder under weighted cross-entropy and the fuzzy rule loss.
// `judge` gives the validation F1 of a scorer. The fingerprint of `checkpoints` is filled in here.
FineTuned fine_tune(const Reports& reports, const Lesson& lesson, TrainOptions options, const DeviceOptions& device,
                    const std::function<double(const Scorer&)>& judge, Checkpoints checkpoints,
                    const Progress& progress);

}  // namespace interlock
