#pragma once

#include <ATen/core/Tensor.h>

#include <functional>

#include "base/labels.h"

namespace interlock {

// Binary cross-entropy, with each label's positives weighted, averaged over the cells that are known.
// `logits` is [reports, labels].
at::Tensor weighted_bce(const at::Tensor& logits, const LabelMatrix& truth, std::span<const float> weights);

// Returns a loss of `input`, and fills `gradient`, which has the same shape.
using MatrixLoss = std::function<double(const Matrix<float>& input, Matrix<float>& gradient)>;

// A loss that is computed outside libtorch, such as a rule loss of the logic layer, as a part of autograd's graph.
at::Tensor external_loss(const at::Tensor& input, const MatrixLoss& loss);

// A result that was computed outside libtorch, and the way back from a loss's slopes in it to those in its input.
struct External {
  Matrix<double> value;
  std::function<Matrix<double>(const Matrix<double>& slopes)> back;
};

// `function(input)`, as a part of autograd's graph.
at::Tensor external(const at::Tensor& input, const std::function<External(Matrix<double>)>& function);

}  // namespace interlock
