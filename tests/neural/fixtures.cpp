#include "neural/fixtures.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/randn.h>

namespace interlock::test {
namespace {

class PlainOps final : public Ops {
 public:
  at::Device device() const override { return at::kCPU; }
  Precision precision() const override { return Precision::float32; }
  std::size_t batch_tokens() const override { return 1; }
  Linear freeze(const Linear& layer) const override { return layer; }
  Tensor drop(const Tensor& x, const Dropout& /*dropout*/) const override { return x; }

  Tensor linear(const Tensor& x, const Linear& layer) const override { return x.mm(layer.weight.t()).add(layer.bias); }

  Tensor activate(const Tensor& x, Activation function) const override {
    return function == Activation::gelu ? at::gelu(x) : function == Activation::relu ? x.clamp_min(0) : x.tanh();
  }

  Tensor add_norm(const Tensor& x, const Tensor& residual, const Norm& norm,
                  const Dropout& /*dropout*/) const override {
    return at::layer_norm(x.add(residual), x.size(1), norm.gain, norm.bias, norm.epsilon);
  }

  Tensor attention(const AttentionOperands& in, const Dropout& /*dropout*/) const override {
    std::vector<Tensor> outputs;
    for (std::int64_t i = 0; i < in.key_segments.count(); ++i) {
      const auto heads = [&](const Tensor& rows, const Segments& segments) {
        const Tensor own = rows.slice(0, segments.offsets[i].item<int>(), segments.offsets[i + 1].item<int>());
        return own.unflatten(1, {in.heads, -1}).transpose(0, 1);
      };
      const Tensor keys = heads(in.keys, in.key_segments);
      const Tensor scores = heads(in.queries, in.query_segments).bmm(keys.mT()).div(std::sqrt(keys.size(2)));
      outputs.push_back(scores.softmax(2).bmm(heads(in.values, in.key_segments)).transpose(0, 1).flatten(1));
    }
    return at::cat(outputs);
  }
};

}  // namespace

bool can_run(const std::string& device, const std::string& precision) {
  try {
    return make_ops({.device = device, .precision = precision}, Use::training) != nullptr;
  } catch (const InputError&) {
    return false;
  }
}

std::shared_ptr<const Ops> float_ops(const std::string& device) {
  return make_ops({.device = device, .precision = "float32"}, Use::training);
}

std::shared_ptr<const Ops> plain_ops() { return std::make_shared<PlainOps>(); }

double error(const Tensor& actual, const Tensor& expected) {
  REQUIRE(actual.sizes() == expected.sizes());
  const Tensor wanted = expected.to_dense().cpu();
  return actual.to_dense().cpu().sub(wanted).abs().max().div(wanted.abs().max().clamp_min(1e-3)).item<double>();
}

Tensor random_tensor(at::IntArrayRef shape, std::uint64_t seed, at::Device device) {
  return at::randn(shape, at::detail::createCPUGenerator(seed)).to(device).set_requires_grad(true);
}

EncoderConfig tiny_config(std::size_t family) {
  return {.family = &families()[family],
          .vocabulary = 50,
          .positions = 160,
          .token_types = families()[family].keys.token_types != nullptr ? 2 : 0,
          .width = 32,
          .layers = 2,
          .heads = 2,
          .feed_forward = 72,
          .position_buckets = families()[family].keys.position_buckets != nullptr ? 16 : 0};
}

std::vector<std::vector<std::int32_t>> random_reports(const std::vector<int>& lengths) {
  Random random(1);
  std::vector<std::vector<std::int32_t>> reports;
  for (const int length : lengths) {
    std::ranges::generate(reports.emplace_back(length), [&] { return static_cast<std::int32_t>(random.below(50)); });
  }
  return reports;
}

}  // namespace interlock::test
