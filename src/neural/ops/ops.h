#pragma once

#include <ATen/core/Tensor.h>

#include <functional>
#include <memory>
#include <vector>

#include "neural/kernels/matmul.h"
#include "neural/kernels/types.h"
#include "neural/ops/device_options.h"

namespace interlock {

using at::Tensor;

struct Linear {
  Tensor weight;  // [outputs, inputs]
  Tensor bias;
  std::shared_ptr<const kernels::PackedMatrix> packed;  // Set by `Ops::freeze` on a CPU.
};

struct Norm {
  Tensor gain;
  Tensor bias;
  double epsilon = 0;
};

// How packed rows divide into sequences.
struct Segments {
  // `starts` has each sequence's first row, and then the number of rows.
  Segments(const std::vector<std::int32_t>& starts, at::Device device);

  std::int64_t count() const { return offsets.numel() - 1; }

  Tensor offsets;  // int32, on the device.
  std::int64_t longest = 0;
};

// Rows of [heads * head width]. The queries of each segment attend to that segment's keys and values.
struct AttentionOperands {
  Tensor queries;
  Tensor keys;
  Tensor values;
  Segments query_segments;
  Segments key_segments;
  std::int64_t heads;
};

// The differentiable operations that networks are made of, on one device and at one precision.
// Tensors are [packed rows, width]. No code outside this folder branches on the device or the precision.
class Ops {
 public:
  virtual ~Ops() = default;

  virtual at::Device device() const = 0;
  virtual Precision precision() const = 0;
  // About how many tokens to predict at once: enough to keep the device busy, and on a CPU few enough for its cache.
  virtual std::size_t batch_tokens() const = 0;

  // Calls `body` with each index below `count`, for work on batches that do not depend on each other.
  virtual void each_batch(std::int64_t count, const std::function<void(std::int64_t)>& body) const;

  // A snapshot of the layer that is quicker to apply, and takes no gradient.
  virtual Linear freeze(const Linear& layer) const = 0;

  virtual Tensor linear(const Tensor& x, const Linear& layer) const = 0;
  // activate(linear(x, layer), function).
  virtual Tensor activated_linear(const Tensor& x, const Linear& layer, Activation function) const {
    return activate(linear(x, layer), function);
  }
  virtual Tensor activate(const Tensor& x, Activation function) const = 0;
  virtual Tensor drop(const Tensor& x, const Dropout& dropout) const = 0;
  // norm(residual + dropout(x)).
  virtual Tensor add_norm(const Tensor& x, const Tensor& residual, const Norm& norm, const Dropout& dropout) const = 0;
  virtual Tensor attention(const AttentionOperands& operands, const Dropout& dropout) const = 0;
  // Of [pictures, planes, height, width] by a square kernel, padded by half of its side. The result is channels-last.
  virtual Tensor convolve(const Tensor& x, const Tensor& weight, std::int64_t stride) const;
};

// A tolerant model is known to keep its answers in int8.
enum class Use { training, prediction, tolerant_prediction };

// Throws an InputError if this machine lacks the device or the precision.
std::shared_ptr<const Ops> make_ops(const DeviceOptions& options, Use use);

const char* to_string(Precision precision);

}  // namespace interlock
