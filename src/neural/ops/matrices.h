#pragma once

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>

#include "base/matrix.h"

// Copies between libtorch and the layers that do without it.
namespace interlock {

template <class T>
Matrix<T> to_matrix(const at::Tensor& tensor) {
  Matrix<T> matrix(tensor.size(0), tensor.size(1));
  const at::Tensor on_cpu = tensor.detach().cpu().contiguous();
  std::copy_n(on_cpu.const_data_ptr<float>(), on_cpu.numel(), matrix.values().begin());
  return matrix;
}

// In float32.
template <class T>
at::Tensor to_tensor(const Matrix<T>& matrix, at::Device device) {
  const at::Tensor tensor =
      at::empty({static_cast<std::int64_t>(matrix.rows()), static_cast<std::int64_t>(matrix.columns())}, at::kFloat);
  std::ranges::copy(matrix.values(), tensor.data_ptr<float>());
  return tensor.to(device);
}

}  // namespace interlock
