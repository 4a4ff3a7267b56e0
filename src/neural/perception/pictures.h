#pragma once

#include <ATen/core/Tensor.h>

#include <span>

#include "neural/perception/senses.h"

namespace interlock {

// A spectrogram's bytes span this many decibels, up to its loudest point.
inline constexpr double kDecibels = 80;

// The file as bytes of [channels, kept, kept]: an image on a white square, or a sound's log-mel spectrogram.
at::Tensor read_picture(const Path& path, const Sense& sense);

// Power as [bands, frames], in windows of 32 ms every 10 ms, with bands evenly spaced on HTK's mel scale.
at::Tensor mel_spectrogram(std::span<const float> samples, int rate, std::int64_t bands);

// One [channels, height, width] or a batch of them, smoothed where they shrink.
at::Tensor resized(const at::Tensor& pictures, std::int64_t height, std::int64_t width);

}  // namespace interlock
