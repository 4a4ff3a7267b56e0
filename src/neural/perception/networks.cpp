#include "neural/perception/networks.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/max_pool2d.h>
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "base/hash.h"

namespace interlock {
namespace {

using at::Tensor;

struct Shape {
  std::int64_t inputs, outputs, kernel = 3, stride = 1;
};

struct Maker {
  const WeightSource& weight;
  std::shared_ptr<const Ops> ops;
};

// A convolution and the batch normalisation that follows it.
class Convolution {
 public:
  Convolution(const Maker& make, const std::string& name, const std::string& norm, const Shape& shape)
      : ops_(make.ops),
        stride_(shape.stride),
        weight_(make.weight(name + ".weight", {shape.outputs, shape.inputs, shape.kernel, shape.kernel})),
        gain_(make.weight(norm + ".weight", {shape.outputs})),
        bias_(make.weight(norm + ".bias", {shape.outputs})),
        mean_(make.weight(norm + ".running_mean", {shape.outputs})),
        variance_(make.weight(norm + ".running_var", {shape.outputs})) {}

  Tensor operator()(const Tensor& x, bool training) const {
    return at::batch_norm(ops_->convolve(x, weight_, stride_), gain_, bias_, mean_, variance_, training,
                          /*momentum=*/0.1, /*eps=*/1e-5,
                          /*cudnn_enabled=*/true);
  }

 private:
  std::shared_ptr<const Ops> ops_;
  std::int64_t stride_;
  Tensor weight_, gain_, bias_, mean_, variance_;
};

Network resnet18(std::int64_t classes, const Maker& make) {
  struct Block {
    Convolution first, second;
    std::optional<Convolution> shortcut;
  };
  const Convolution stem(make, "conv1", "bn1", {3, 64, 7, 2});
  std::vector<Block> blocks;
  std::int64_t inputs = 64;
  for (int index = 0; index < 8; ++index) {
    const std::string name = fmt::format("layer{}.{}.", index / 2 + 1, index % 2);
    const std::int64_t width = 64 << index / 2;
    const std::int64_t stride = width / inputs;
    blocks.push_back({{make, name + "conv1", name + "bn1", {inputs, width, 3, stride}},
                      {make, name + "conv2", name + "bn2", {width, width}}});
    if (stride > 1) {
      blocks.back().shortcut.emplace(make, name + "downsample.0", name + "downsample.1",
                                     Shape{inputs, width, 1, stride});
    }
    inputs = width;
  }
  return [stem, blocks, weight = make.weight("fc.weight", {classes, inputs}), bias = make.weight("fc.bias", {classes})](
             const Tensor& input, std::optional<Random> noise) {
    const bool training = noise.has_value();
    Tensor x = at::max_pool2d(stem(input, training), 3, 2, 1).relu();
    for (const auto& [first, second, shortcut] : blocks) {
      x = second(first(x, training).relu_(), training).add_(shortcut ? (*shortcut)(x, training) : x).relu_();
    }
    return at::linear(x.to(at::kFloat).mean({2, 3}), weight, bias);
  };
}

// Six convolutions on about 32 by 32 positions, which a stride in the first makes of a larger picture.
Network small(const Sense& sense, std::int64_t planes, std::int64_t classes, const Maker& make) {
  constexpr std::array<std::int64_t, 6> kWidths{16, 32, 32, 64, 64, 128};
  constexpr double kKept = 0.9;  // By dropout.
  const std::int64_t stride = (sense.size + 31) / 32;
  std::vector<Convolution> layers;
  for (const std::int64_t width : kWidths) {
    const Shape shape = layers.empty() ? Shape{planes, width, 2 * stride + 1, stride} : Shape{planes, width};
    layers.emplace_back(make, fmt::format("conv{}", layers.size()), fmt::format("bn{}", layers.size()), shape);
    planes = width;
  }
  // Where a thing is matters in an image, and hardly does in a sound.
  const bool keeps_place = sense.medium == Medium::image;
  const std::int64_t side = (sense.size + stride - 1) / stride / 8;
  const std::int64_t features = planes * (keeps_place ? side * side : 1);
  return [layers, keeps_place, weight = make.weight("fc.weight", {classes, features}),
          bias = make.weight("fc.bias", {classes})](Tensor x, std::optional<Random> noise) {
    for (std::size_t i = 0; i < layers.size(); ++i) {
      x = layers[i](x, noise.has_value());
      x = (i % 2 == 0 ? at::max_pool2d(x, 2) : x).relu_();
    }
    x = x.to(at::kFloat);
    x = keeps_place ? x.flatten(1) : x.mean({2, 3});
    if (noise) {
      const Tensor mask =
          at::empty(x.sizes(), at::kFloat).bernoulli_(kKept, at::detail::createCPUGenerator(noise->next()));
      x = x.mul(mask.div(kKept).to(x.device()));
    }
    return at::linear(x, weight, bias);
  };
}

}  // namespace

Network make_network(const Sense& sense, std::int64_t planes, std::int64_t classes, const WeightSource& source,
                     const std::shared_ptr<const Ops>& ops) {
  return sense.backbone == Backbone::small ? small(sense, planes, classes, {source, ops})
                                           : resnet18(classes, {source, ops});
}

WeightSource fresh_weights(std::uint64_t seed) {
  return [seed](const std::string& name, at::IntArrayRef shape) {
    const Tensor weight = at::empty(shape, at::kFloat);
    if (shape.size() == 1) return weight.fill_(name.ends_with(".weight") || name.ends_with("_var") ? 1 : 0);
    const double bound = 1 / std::sqrt(weight[0].numel());
    return weight.uniform_(-bound, bound, at::detail::createCPUGenerator(hash64(name, seed)));
  };
}

bool is_learned(const std::string& name) { return name.find(".running_") == std::string::npos; }

}  // namespace interlock
