#pragma once

#include <ATen/core/Tensor.h>

#include <optional>

#include "base/random.h"
#include "neural/perception/senses.h"

namespace interlock {

// A batch of pictures as the network's input. With `noise`, each is altered at random in ways that keep its class.
at::Tensor view_of(const at::Tensor& pictures, const Sense& sense, std::optional<Random> noise);

// The number of planes in such a view.
std::int64_t planes_of(const Sense& sense);

}  // namespace interlock
