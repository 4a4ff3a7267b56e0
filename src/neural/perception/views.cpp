#include "neural/perception/views.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/grid_sampler.h>
#include <ATen/ops/linspace.h>
#include <ATen/ops/logaddexp.h>
#include <ATen/ops/rand.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/where.h>

#include <numbers>

#include "neural/perception/pictures.h"

namespace interlock {
namespace {

using at::Tensor;

// Random numbers for each picture of a batch, in shapes that broadcast over [pictures, planes, rows, columns].
class Draws {
 public:
  Draws(const Tensor& pictures, Random noise)
      : generator_(at::detail::createCPUGenerator(noise.next())),
        count_(pictures.size(0)),
        columns(at::linspace(-1, 1, pictures.size(3), pictures.options()).view({1, 1, 1, -1})),
        rows(columns.transpose(2, 3)) {}

  // From 0 to 1.
  Tensor share(std::int64_t side = 1) { return at::rand({count_, 1, side, side}, generator_).to(rows.device()); }
  // From -limit to limit.
  Tensor even(double limit, std::int64_t side = 1) { return (share(side) * 2 - 1) * limit; }
  // The same, but small values are likelier, so that classes which differ only a little stay apart.
  Tensor peaked(double limit) {
    const Tensor value = even(limit);
    return value * share().sqrt();
  }
  // True on a stretch of the axis that is up to `width` of it.
  Tensor stretch(const Tensor& axis, double width) {
    const Tensor centre = even(1);
    return (axis - centre).abs() < share() * width;
  }
  // A smooth curve along the axis.
  Tensor curve(const Tensor& axis, double height) {
    Tensor sum = axis * 0;
    for (int k = 1; k <= 4; ++k)
      sum = sum + even(height / std::sqrt(k)) * ((axis + 1) * (k * std::numbers::pi / 2)).cos();
    return sum;
  }

 private:
  at::Generator generator_;
  std::int64_t count_;

 public:
  const Tensor columns;  // Each one's place, from -1 to 1.
  const Tensor rows;
};

// Each point takes its value from the place (x, y).
Tensor warped(const Tensor& pictures, const Tensor& x, const Tensor& y) {
  const std::vector<std::int64_t> shape{pictures.size(0), 1, pictures.size(2), pictures.size(3)};
  const Tensor grid = at::stack({x.expand(shape), y.expand(shape)}, 4).squeeze(1);
  return at::grid_sampler(pictures, grid, /*bilinear*/ 0, /*border*/ 1, /*align_corners=*/true);
}

// Half of the images are moved, turned and scaled a little. None is mirrored: that would change a digit or a dial.
Tensor altered_image(const Tensor& x, Draws& draws) {
  const double pixel = 2.0 / static_cast<double>(x.size(3) - 1);
  const Tensor angle = draws.peaked(0.2);
  const Tensor scale = draws.peaked(0.1) + 1;
  const Tensor right = draws.peaked(0.18 / pixel).round() * pixel;
  const Tensor down = draws.peaked(0.18 / pixel).round() * pixel;
  const Tensor moved = warped(x, scale * (angle.cos() * draws.columns - angle.sin() * draws.rows) + right,
                              scale * (angle.sin() * draws.columns + angle.cos() * draws.rows) + down);
  const Tensor hidden = draws.stretch(draws.rows, 0.35);
  const Tensor chosen = at::where(draws.share() < 0.5, moved, x);
  return chosen.masked_fill(hidden & draws.stretch(draws.columns, 0.35), 0.5);
}

// In decibels below the peak: another tempo, another voice, another microphone and a noisier room.
Tensor altered_sound(Tensor x, Draws& draws) {
  const auto bent = [](const Tensor& axis, const Tensor& amount) { return amount * (1 - axis.square()); };
  Tensor time = draws.columns + draws.even(0.15);
  time = time + draws.columns * draws.even(0.2);
  time = time + bent(draws.columns, draws.even(0.15));
  time = time + (draws.columns * std::numbers::pi).sin() * draws.even(0.075);
  Tensor pitch = draws.rows + draws.peaked(0.1);
  pitch = pitch + draws.rows * draws.peaked(0.1);
  pitch = pitch + bent(draws.rows, draws.peaked(0.1));
  x = warped(x, time, pitch) + draws.curve(draws.rows, 10);
  x = x + draws.curve(draws.columns, 4);
  x = x - x.amax({2, 3}, true);

  constexpr double kLoudestNoise = 25;
  constexpr double kNeper = std::numbers::ln10 / 10;
  Tensor noise = -kLoudestNoise - draws.share() * (kDecibels - kLoudestNoise);
  noise = noise + draws.curve(draws.rows, 8);
  noise = noise + draws.even(3, x.size(3));
  return at::logaddexp(x * kNeper, noise * kNeper) / kNeper;
}

// One plane is each band's change over time, which no microphone alters. The other keeps a steady tone's pitch.
Tensor view_of_sound(const Tensor& pictures, std::optional<Draws>& draws) {
  Tensor x = (pictures - 1) * kDecibels;
  if (draws) x = altered_sound(x, *draws);
  x = x.clamp_min(-70) / 20;
  x = at::cat({x - x.mean(3, true), (x - x.mean({2, 3}, true)) * 0.5}, 1);
  if (!draws) return x;
  x = x * (draws->even(0.25) + 1);
  const Tensor bands = draws->stretch(draws->rows, 0.2);
  return x.masked_fill(bands | draws->stretch(draws->columns, 0.15), 0);
}

// torchvision's transform for ImageNet: enlarge by 256/224, keep the centre, and standardise each colour.
Tensor view_for_resnet(const Tensor& pictures, std::int64_t size) {
  const std::int64_t larger = (size * 256 + 112) / 224;
  const std::int64_t margin = (larger - size) / 2;
  const Tensor centre = resized(pictures, larger, larger).narrow(2, margin, size).narrow(3, margin, size);
  const auto by_colour = [&](at::ArrayRef<float> values) {
    return at::tensor(values, at::kFloat).view({1, 3, 1, 1}).to(pictures.device());
  };
  return (centre - by_colour({0.485F, 0.456F, 0.406F})) / by_colour({0.229F, 0.224F, 0.225F});
}

}  // namespace

Tensor view_of(const Tensor& pictures, const Sense& sense, std::optional<Random> noise) {
  Tensor x = pictures.to(at::kFloat) / 255;
  std::optional<Draws> draws;
  if (noise) draws.emplace(x, *noise);
  if (sense.backbone == Backbone::small && sense.medium == Medium::sound) return view_of_sound(x, draws);
  if (draws) x = altered_image(x, *draws);
  return sense.backbone == Backbone::small ? x * 2 - 1 : view_for_resnet(x, sense.size);
}

std::int64_t planes_of(const Sense& sense) {
  if (sense.backbone == Backbone::resnet18) return 3;
  return sense.medium == Medium::sound ? 2 : sense.channels;
}

}  // namespace interlock
