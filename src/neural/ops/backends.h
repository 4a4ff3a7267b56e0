#pragma once

#include <optional>

#include "neural/ops/ops.h"

namespace interlock {

// With no precision, each chooses the one that suits it.
std::shared_ptr<const Ops> make_cpu_ops(std::optional<Precision> precision, Use use);
std::shared_ptr<const Ops> make_cuda_ops(at::Device device, std::optional<Precision> precision, Use use);

}  // namespace interlock
