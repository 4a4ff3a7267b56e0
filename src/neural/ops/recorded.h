#pragma once

#include <ATen/core/Tensor.h>

#include <functional>
#include <vector>

// Joins what was computed outside libtorch to autograd's graph.
namespace interlock {

using at::Tensor;
using Tensors = std::vector<Tensor>;

// A forward pass that has been computed, and the way back from its result to its inputs' gradients.
// `backward` must not hold `out` itself, which would make a cycle; it may hold `out.detach()`.
struct Computed {
  Tensor out;
  std::function<Tensors(const Tensor& d_out)> backward;
};

bool wants_gradient(const Tensors& inputs);

// `pass.out`, as a function of the inputs.
Tensor record(const Tensors& inputs, Computed pass);

}  // namespace interlock
