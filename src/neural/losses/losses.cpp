#include "neural/losses/losses.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/tensor.h>

#include "neural/ops/matrices.h"
#include "neural/ops/recorded.h"

namespace interlock {
namespace {

at::Tensor on_device_of(const at::Tensor& other, std::span<const float> values) {
  return at::tensor(at::ArrayRef(values.data(), values.size()), at::kFloat).to(other.device());
}

}  // namespace

at::Tensor weighted_bce(const at::Tensor& logits, const LabelMatrix& truth, std::span<const float> weights) {
  std::vector<float> targets;
  std::vector<float> known;
  for (const Truth value : truth.values()) {
    targets.push_back(value == Truth::yes ? 1 : 0);
    known.push_back(value == Truth::unknown ? 0 : 1);
  }
  const at::Tensor total = at::binary_cross_entropy_with_logits(logits, on_device_of(logits, targets).view_as(logits),
                                                                on_device_of(logits, known).view_as(logits),
                                                                on_device_of(logits, weights), at::Reduction::Sum);
  return total / std::max<std::int64_t>(1, std::ranges::count(known, 1));
}

at::Tensor external_loss(const at::Tensor& input, const MatrixLoss& loss) {
  const at::Tensor rounded = input.detach().to(at::kFloat);
  const auto values = to_matrix<float>(rounded);
  Matrix<float> gradient(values.rows(), values.columns());
  const double value = loss(values, gradient);
  // The tangent there has the loss's value and gradient, and gives a float64 input back what rounding took.
  return ((input - rounded) * to_tensor(gradient, input.device())).sum() + value;
}

at::Tensor external(const at::Tensor& input, const std::function<External(Matrix<double>)>& function) {
  const External result = function(to_matrix<double>(input));
  const auto backward = [back = result.back, device = input.device()](const at::Tensor& d_out) -> Tensors {
    return {to_tensor(back(to_matrix<double>(d_out)), device)};
  };
  return record({input}, {to_tensor(result.value, input.device()), backward});
}

}  // namespace interlock
