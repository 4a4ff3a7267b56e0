#pragma once

#include "neural/ops/team.h"
#include "neural/ops/tensor_file.h"

namespace interlock {

// Sums the weights' gradients and the figures over the team, in one call of its `add_up`.
// A sparse gradient must have the same rows for every member.
void exchange_gradients(const Team& team, const NamedTensors& weights, std::span<float> figures);

}  // namespace interlock
