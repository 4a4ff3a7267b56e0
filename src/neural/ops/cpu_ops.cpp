// Our CPU kernels, wrapped for autograd.
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>

#include "base/error.h"
#include "base/parallel.h"
#include "neural/kernels/add_norm.h"
#include "neural/kernels/attention.h"
#include "neural/kernels/pointwise.h"
#include "neural/kernels/winograd.h"
#include "neural/ops/backends.h"
#include "neural/ops/recorded.h"

namespace interlock {
namespace {

using kernels::PackedMatrix;

template <class T = float>
std::span<T> span(const Tensor& tensor) {
  if (!tensor.is_contiguous()) throw std::invalid_argument("a CPU kernel needs contiguous tensors");
  return {tensor.data_ptr<T>(), static_cast<std::size_t>(tensor.numel())};
}

kernels::MatrixView view(const Tensor& matrix) { return {span(matrix).data(), matrix.size(0), matrix.size(1)}; }

Tensor product(kernels::MatrixView left, const PackedMatrix& right, std::int64_t columns, ConstFloats bias = {},
               std::optional<Activation> then = {}) {
  Tensor out = at::empty({left.rows, columns}, at::kFloat);
  right.multiply(left, bias, span(out), then);
  return out;
}

kernels::AttentionInput attention_input(const AttentionOperands& in, const Dropout& dropout) {
  return {.query_offsets = span<std::int32_t>(in.query_segments.offsets),
          .key_offsets = span<std::int32_t>(in.key_segments.offsets),
          .heads = in.heads,
          .head_width = in.queries.size(1) / in.heads,
          .dropout = dropout,
          .queries = span(in.queries),
          .keys = span(in.keys),
          .values = span(in.values)};
}

kernels::Pictures pictures(const Tensor& x) { return {span(x).data(), x.size(0), x.size(1), x.size(2), x.size(3)}; }

// `x` is [pictures, height, width, inputs], and `weight` [3, 3, inputs, outputs].
Tensor winograd(const Tensor& x, const Tensor& weight) {
  const auto convolved = [](const Tensor& in, const Tensor& kernel) {
    Tensor out = at::empty({in.size(0), in.size(1), in.size(2), kernel.size(3)}, at::kFloat);
    kernels::convolve(pictures(in), span(kernel), pictures(out));
    return out;
  };
  const auto backward = [=](const Tensor& d_out) -> Tensors {
    const Tensor d_weight = at::empty_like(weight);
    kernels::convolve_backward(pictures(x), pictures(d_out), span(d_weight));
    return {convolved(d_out, weight.flip({0, 1}).mT().contiguous()), d_weight};
  };
  return record({x, weight}, {convolved(x, weight), backward});
}

class CpuOps final : public Ops {
 public:
  explicit CpuOps(Precision precision) : precision_(precision) {}

  at::Device device() const override { return at::kCPU; }
  Precision precision() const override { return precision_; }
  std::size_t batch_tokens() const override { return 960; }

  // A thread that has a batch to itself never waits, and keeps it in its own cache. All share the last few.
  void each_batch(std::int64_t count, const std::function<void(std::int64_t)>& body) const override {
    const std::int64_t alone = count / thread_count() * thread_count();
    parallel_for(alone, body);
    for (std::int64_t index = alone; index < count; ++index) body(index);
  }

  Linear freeze(const Linear& layer) const override {
    return {layer.weight.detach(), layer.bias.detach(), std::make_shared<PackedMatrix>(pack(layer))};
  }

  Tensor linear(const Tensor& x, const Linear& layer) const override {
    const Tensor out =
        product(view(x), layer.packed ? *layer.packed : pack(layer), layer.bias.numel(), span(layer.bias));
    const auto backward = [x, weight = layer.weight, precision = precision_](const Tensor& d_out) -> Tensors {
      return {product(view(d_out), {view(weight), precision}, x.size(1)),
              product(view(d_out).transposed(), {view(x), precision}, x.size(1)), d_out.sum(0)};
    };
    return record({x, layer.weight, layer.bias}, {out, backward});
  }

  Tensor activated_linear(const Tensor& x, const Linear& layer, Activation function) const override {
    if (!layer.packed || wants_gradient({x})) return Ops::activated_linear(x, layer, function);
    return product(view(x), *layer.packed, layer.bias.numel(), span(layer.bias), function);
  }

  Tensor activate(const Tensor& x, Activation function) const override {
    const Tensor out = at::empty_like(x);
    kernels::activate(function, span(x), span(out));
    const auto backward = [=](const Tensor& d_out) -> Tensors {
      Tensor d_x = at::empty_like(x);
      kernels::activate_backward(function, span(x), span(d_out), span(d_x));
      return {d_x};
    };
    return record({x}, {out, backward});
  }

  Tensor drop(const Tensor& x, const Dropout& dropout) const override {
    if (dropout.rate == 0) return x;
    const auto masked = [dropout](const Tensor& in) -> Tensors {
      Tensor out = at::empty_like(in);
      kernels::drop(dropout, in.size(-1), span(in), span(out));
      return {out};
    };
    return record({x}, {masked(x).front(), masked});
  }

  Tensor add_norm(const Tensor& x, const Tensor& residual, const Norm& norm, const Dropout& dropout) const override {
    const Tensors inputs{x, residual, norm.gain, norm.bias};
    const Tensor out = at::empty_like(x);
    const Tensor standardised = wants_gradient(inputs) ? at::empty_like(x) : out;
    const Tensor scales = at::empty({x.size(0)}, at::kFloat);
    run(kernels::AddNorm{span(x), span(residual), span(norm.gain), span(norm.bias), norm.epsilon, dropout, span(out),
                         span(standardised), span(scales)});
    const auto backward = [standardised, scales, gain = norm.gain, dropout](const Tensor& d_out) {
      Tensors d{at::empty_like(d_out), at::empty_like(d_out), at::empty_like(gain), at::empty_like(gain)};
      run(kernels::AddNormBackward{span(standardised), span(scales), span(gain), dropout, span(d_out), span(d[0]),
                                   span(d[1]), span(d[2]), span(d[3])});
      return d;
    };
    return record(inputs, {out, backward});
  }

  Tensor attention(const AttentionOperands& in, const Dropout& dropout) const override {
    const Tensor out = at::empty_like(in.queries);
    const Tensor log_sums = at::empty({in.queries.size(0), in.heads}, at::kFloat);
    run(kernels::Attention{attention_input(in, dropout), span(out), span(log_sums)});
    const auto backward = [in, dropout, result = out.detach(), log_sums](const Tensor& d_out) {
      Tensors d{at::empty_like(in.queries), at::empty_like(in.keys), at::empty_like(in.values)};
      run(kernels::AttentionBackward{attention_input(in, dropout), span(result), span(log_sums), span(d_out),
                                     span(d[0]), span(d[1]), span(d[2])});
      return d;
    };
    return record({in.queries, in.keys, in.values}, {out, backward});
  }

  Tensor convolve(const Tensor& x, const Tensor& weight, std::int64_t stride) const override {
    // With fewer positions or planes, the transforms would cost more than they save.
    const bool repays = x.size(1) * x.size(3) >= 1024 && x.size(0) * x.size(2) * x.size(3) >= 1024;
    const bool fits =
        weight.size(2) == 3 && stride == 1 && (weight.size(0) | weight.size(1)) % kernels::kPlaneBlock == 0;
    if (precision_ != Precision::float32 || !fits || !repays) return Ops::convolve(x, weight, stride);
    return winograd(x.permute({0, 2, 3, 1}).contiguous(), weight.permute({2, 3, 1, 0}).contiguous())
        .permute({0, 3, 1, 2});
  }

 private:
  PackedMatrix pack(const Linear& layer) const { return {view(layer.weight).transposed(), precision_}; }

  Precision precision_;
};

}  // namespace

std::shared_ptr<const Ops> make_cpu_ops(std::optional<Precision> precision, Use use) {
  const Precision fastest = kernels::has_fast_bf16() ? Precision::bf16 : Precision::float32;
  if (precision == Precision::bf16 && fastest != Precision::bf16) {
    throw InputError("this processor has no bf16 instructions; use --precision auto");
  }
  return std::make_shared<CpuOps>(precision.value_or(use == Use::tolerant_prediction ? Precision::int8 : fastest));
}

}  // namespace interlock
