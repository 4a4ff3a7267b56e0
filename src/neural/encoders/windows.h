#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/random.h"

namespace interlock {

// In training, a longer report is represented by this many of its windows, drawn anew at each step.
inline constexpr std::size_t kMostTrainingWindows = 4;

// Cuts a report into the fewest windows of at most `size` tokens, as equal as they can be. Each gets the two special
// tokens that the report has at its ends. With a generator, they are the windows of a training step.
std::vector<std::vector<std::int32_t>> cut_windows(std::span<const std::int32_t> report, std::size_t size,
                                                   std::optional<Random> training = std::nullopt);

}  // namespace interlock
