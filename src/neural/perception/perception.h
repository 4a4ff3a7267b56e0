#pragma once

#include <ATen/core/Tensor.h>

#include "base/matrix.h"
#include "base/progress.h"
#include "neural/perception/networks.h"

namespace interlock {

// A file, decoded.
struct Stimulus {
  std::size_t sense = 0;
  at::Tensor picture;
  std::uint64_t hash = 0;  // Of the picture, so copies of one recording share it.
};

// Turns images and sounds into a logit for each class, with one network for each medium. Copies share their weights.
class Perception {
 public:
  // A weight's name starts with its medium: "sound.conv1.weight".
  Perception(std::vector<Sense> senses, std::size_t classes, const WeightSource& source, const DeviceOptions& device,
             Use use);

  // On all cores. Throws the InputError of the first file that cannot be read.
  std::vector<Stimulus> read(std::span<const Path> files, const Progress& progress = {}) const;

  // [stimuli, classes], for training.
  at::Tensor logits(std::span<const Stimulus> stimuli, Random noise, bool augment) const;
  Matrix<float> predict(std::span<const Stimulus> stimuli, const Progress& progress = {}) const;

  const std::vector<Sense>& senses() const { return senses_; }
  const NamedTensors& weights() const { return weights_; }
  at::Device device() const { return device_; }

 private:
  at::Tensor forward(std::span<const Stimulus> stimuli, std::optional<Random> noise, bool augment) const;

  std::vector<Sense> senses_;
  std::size_t classes_;
  at::Device device_ = at::kCPU;
  NamedTensors weights_;
  std::vector<Network> networks_;
};

// The ResNet18 of the timm checkpoint in `folder`, with a new output layer.
WeightSource pretrained_perception(const Path& folder, std::uint64_t seed);

}  // namespace interlock
