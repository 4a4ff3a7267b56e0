// The only file that calls ATen's private attention functions, whose signatures change between versions.
#include <ATen/Context.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/_efficient_attention_forward.h>
#include <ATen/ops/_flash_attention_forward.h>
#include <ATen/ops/dropout.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/zeros.h>

#include "base/error.h"
#include "neural/ops/backends.h"

namespace interlock {
namespace {

class CudaOps final : public Ops {
 public:
  CudaOps(at::Device device, Precision precision) : device_(device), precision_(precision) {}

  at::Device device() const override { return device_; }
  Precision precision() const override { return precision_; }
  std::size_t batch_tokens() const override { return 16384; }

  Linear freeze(const Linear& layer) const override {
    return {rounded(layer.weight.detach()), rounded(layer.bias.detach())};
  }

  Tensor linear(const Tensor& x, const Linear& layer) const override {
    return at::linear(rounded(x), rounded(layer.weight), rounded(layer.bias));
  }

  Tensor activate(const Tensor& x, Activation function) const override {
    if (function == Activation::gelu) return at::gelu(x);
    return function == Activation::relu ? x.relu() : x.tanh();
  }

  Tensor drop(const Tensor& x, const Dropout& dropout) const override {
    seed(dropout);
    return at::dropout(x, dropout.rate, /*train=*/true);
  }

  Tensor add_norm(const Tensor& x, const Tensor& residual, const Norm& norm, const Dropout& dropout) const override {
    return at::layer_norm(residual + drop(x, dropout), norm.gain.sizes(), norm.gain, norm.bias, norm.epsilon);
  }

  Tensor attention(const AttentionOperands& in, const Dropout& dropout) const override {
    seed(dropout);
    const Tensor queries = in.queries.unflatten(1, {in.heads, -1});
    const Tensor keys = in.keys.unflatten(1, {in.heads, -1});
    const Tensor values = in.values.unflatten(1, {in.heads, -1});
    const Segments& rows = in.query_segments;
    const Segments& columns = in.key_segments;
    if (precision_ == Precision::bf16) {
      return std::get<0>(at::_flash_attention_forward(queries, keys, values, rows.offsets, columns.offsets,
                                                      rows.longest, columns.longest, dropout.rate,
                                                      /*is_causal=*/false, /*return_debug_mask=*/false))
          .flatten(1);
    }
    // Flash attention takes no float32.
    return std::get<0>(at::_efficient_attention_forward(queries.unsqueeze(0), keys.unsqueeze(0), values.unsqueeze(0),
                                                        /*bias=*/{}, rows.offsets, columns.offsets, rows.longest,
                                                        columns.longest, dropout.rate, /*custom_mask_type=*/0,
                                                        /*compute_log_sumexp=*/queries.requires_grad()))
        .reshape_as(in.queries);
  }

 private:
  Tensor rounded(const Tensor& x) const { return x.to(precision_ == Precision::bf16 ? at::kBFloat16 : at::kFloat); }

  // ATen draws masks from the device's generator.
  void seed(Dropout dropout) const {
    if (dropout.rate == 0) return;
    at::Generator generator = at::globalContext().defaultGenerator(device_);
    const std::scoped_lock lock(generator.mutex());
    generator.set_current_seed(dropout.noise.next() + dropout.first_row);
  }

  at::Device device_;
  Precision precision_;
};

// ATen's headers that tell a GPU's generation need the CUDA toolkit, so ask the kernel itself.
bool has_bf16(at::Device device) {
  const Tensor row = at::zeros({1, 32}, at::device(device).dtype(at::kBFloat16));
  const Segments one({0, 1}, device);
  try {
    CudaOps(device, Precision::bf16).attention({row, row, row, one, one, 1}, {});
    return true;
  } catch (const c10::Error&) {
    return false;
  }
}

}  // namespace

std::shared_ptr<const Ops> make_cuda_ops(at::Device device, std::optional<Precision> precision, Use use) {
  at::globalContext().lazyInitDevice(at::kCUDA);
  // Backward passes then add in a fixed order, so a seed fixes the model and a run resumes exactly.
  at::globalContext().setDeterministicAlgorithms(true, /*warn_only=*/false);
  at::globalContext().setDeterministicFillUninitializedMemory(false);

  // cuBLAS picks its kernel by the number of rows. In bf16 that would let a report's batch change its answer.
  const Precision suitable = use == Use::training && has_bf16(device) ? Precision::bf16 : Precision::float32;
  if (precision == Precision::bf16 && !has_bf16(device)) throw InputError("this GPU has no bf16; use --precision auto");
  return std::make_shared<CudaOps>(device, precision.value_or(suitable));
}

}  // namespace interlock
