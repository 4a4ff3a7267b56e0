#include "neural/perception/pictures.h"

#include <ATen/ops/_upsample_bilinear2d_aa.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/fft_rfft.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/hann_window.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/view_as_real.h>
#include <ATen/ops/zeros.h>

#include <bit>
#include <cmath>

#include "neural/media/images.h"
#include "neural/media/sounds.h"

namespace interlock {
namespace {

using at::Tensor;

// [bins, bands]: triangles that overlap by half.
Tensor mel_filters(std::int64_t length, int rate, std::int64_t bands) {
  const auto mel = [](double hertz) { return 2595 * std::log10(1 + hertz / 700); };
  const double low = mel(std::min(50.0, rate / 100.0));
  const double spacing = (mel(rate / 2.0) - low) / static_cast<double>(bands + 1);
  Tensor filters = at::zeros({length / 2 + 1, bands}, at::kFloat);
  auto cells = filters.accessor<float, 2>();
  for (std::int64_t bin = 0; bin <= length / 2; ++bin) {
    const double place = (mel(static_cast<double>(bin * rate) / static_cast<double>(length)) - low) / spacing - 1;
    const auto below = static_cast<std::int64_t>(std::floor(place));
    for (const std::int64_t band : {below, below + 1}) {
      if (band >= 0 && band < bands) cells[bin][band] = 1 - std::abs(place - static_cast<double>(band));
    }
  }
  return filters;
}

// Without the frames at either end that are far quieter than the loudest.
Tensor trimmed(const Tensor& power) {
  constexpr double kQuiet = 3e-4;  // 35 dB.
  constexpr std::int64_t kMargin = 2;
  const Tensor energy = power.sum(0);
  const Tensor loud = energy.ge(energy.max().mul(kQuiet)).nonzero();
  return power.slice(1, std::max<std::int64_t>(0, loud[0].item<std::int64_t>() - kMargin),
                     loud[-1].item<std::int64_t>() + kMargin + 1);
}

// From 0 to 255. Digital silence is 0 throughout.
Tensor levels(const Tensor& power) {
  return power.div(power.max().clamp_min(1e-20)).clamp_min(1e-30).log10().mul(255 * 10 / kDecibels).add(255).relu();
}

Tensor on_white(const Tensor& picture, std::int64_t side) {
  const std::int64_t longer = std::max(picture.size(1), picture.size(2));
  const std::int64_t height = std::max<std::int64_t>(1, (picture.size(1) * side + longer / 2) / longer);
  const std::int64_t width = std::max<std::int64_t>(1, (picture.size(2) * side + longer / 2) / longer);
  const std::int64_t left = (side - width) / 2;
  const std::int64_t top = (side - height) / 2;
  return at::constant_pad_nd(resized(picture, height, width), {left, side - width - left, top, side - height - top},
                             255);
}

Tensor picture_of_sound(const Path& path, const Sense& sense) {
  const std::vector<float> samples = read_sound(path, sense.sample_rate);
  if (sense.backbone == Backbone::small) {
    const Tensor power = trimmed(mel_spectrogram(samples, sense.sample_rate, sense.size));
    return levels(resized(power.unsqueeze(0), sense.size, sense.size));
  }
  // As a figure would show it: the low bands at the bottom, and at most a third wider than high.
  constexpr std::int64_t kBands = 64;
  const Tensor figure = levels(mel_spectrogram(samples, sense.sample_rate, kBands)).flip(0).unsqueeze(0);
  const std::int64_t width = std::min(figure.size(2), kBands * 4 / 3);
  const std::int64_t scale = (sense.size + kBands - 1) / kBands;
  return on_white(resized(figure, kBands * scale, width * scale), sense.kept);
}

}  // namespace

Tensor read_picture(const Path& path, const Sense& sense) {
  if (sense.medium == Medium::sound) return picture_of_sound(path, sense).round().to(at::kByte).contiguous();
  Image image = read_image(path, sense.channels);
  const Tensor bytes = at::from_blob(image.pixels.data(), {image.height, image.width, image.channels}, at::kByte);
  return on_white(bytes.permute({2, 0, 1}), sense.kept).clone(at::MemoryFormat::Contiguous);
}

Tensor mel_spectrogram(std::span<const float> samples, int rate, std::int64_t bands) {
  const std::int64_t window = std::max(rate * 32 / 1000, 64);
  const std::int64_t hop = std::max(rate / 100, 1);
  // Enough bins for the narrowest band.
  const auto length = static_cast<std::int64_t>(std::bit_ceil<std::uint64_t>(std::max(window, 8 * bands)));
  Tensor sound = at::tensor(at::ArrayRef(samples.data(), samples.size()), at::kFloat);
  sound = at::constant_pad_nd(sound.sub_(sound.mean()), {window / 2, window / 2});
  const Tensor taper = at::hann_window(window, at::kFloat);
  const Tensor filters = mel_filters(length, rate, bands);
  std::vector<Tensor> parts;
  for (const Tensor& frames : sound.unfold(0, window, hop).split(1024)) {
    const Tensor squares = at::view_as_real(at::fft_rfft(frames.mul(taper), length)).square();
    parts.push_back(squares.select(2, 0).add(squares.select(2, 1)).mm(filters));
  }
  return at::cat(parts).t();
}

Tensor resized(const Tensor& pictures, std::int64_t height, std::int64_t width) {
  if (pictures.size(-2) == height && pictures.size(-1) == width) return pictures;
  if (pictures.dim() == 3) return resized(pictures.unsqueeze(0), height, width)[0];
  return at::_upsample_bilinear2d_aa(pictures, {height, width}, /*align_corners=*/false);
}

}  // namespace interlock
