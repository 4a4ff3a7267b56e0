#pragma once

#include <memory>
#include <optional>

#include "base/random.h"
#include "neural/ops/ops.h"
#include "neural/ops/tensor_file.h"
#include "neural/perception/senses.h"

namespace interlock {

// From [pictures, planes, size, size] to [pictures, classes]. With `noise` it is in training: it normalises by the
// batch, updates its running statistics, and draws dropout.
using Network = std::function<at::Tensor(const at::Tensor& input, std::optional<Random> noise)>;

// Asks `source` for each weight once, and keeps what it gives. ResNet18's are named as timm names them.
Network make_network(const Sense& sense, std::int64_t planes, std::int64_t classes, const WeightSource& source,
                     const std::shared_ptr<const Ops>& ops);

// New weights, drawn as PyTorch draws them. A weight depends only on the seed, its name and its shape.
WeightSource fresh_weights(std::uint64_t seed);

// Whether training changes the weight by its gradient.
bool is_learned(const std::string& name);

}  // namespace interlock
