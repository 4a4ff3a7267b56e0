#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <utility>

namespace interlock {

// A real number with a double's precision and a 64-bit exponent, so that a product of probabilities never becomes 0.
// Unlike a logarithm it adds quickly, has a sign, and keeps its precision however small it gets.
class Wide {
 public:
  Wide() = default;
  // `value` must be finite.
  explicit Wide(double value) : Wide(value, 0) {}

  // The two parts that it is stored in, for saving it.
  std::pair<double, std::int64_t> parts() const { return {mantissa_, scale_}; }
  static Wide from_parts(double mantissa, std::int64_t scale) { return {mantissa, scale}; }

  bool is_zero() const { return mantissa_ == 0; }
  // 0 or infinity outside a double's range.
  double to_double() const {
    if (scale_ == 0) return mantissa_;
    return std::ldexp(mantissa_, kBits * static_cast<int>(std::clamp<std::int64_t>(scale_, -8, 8)));
  }
  double log() const { return std::log(mantissa_) + static_cast<double>(scale_) * kBits * std::numbers::ln2; }

  friend Wide operator*(Wide a, Wide b) { return {a.mantissa_ * b.mantissa_, a.scale_ + b.scale_}; }
  // `b` must not be zero.
  friend Wide operator/(Wide a, Wide b) { return {a.mantissa_ / b.mantissa_, a.scale_ - b.scale_}; }
  friend Wide operator+(Wide a, Wide b) {
    if (a.scale_ == b.scale_) return {a.mantissa_ + b.mantissa_, a.scale_};
    if (a.scale_ < b.scale_) std::swap(a, b);
    return a.scale_ - b.scale_ > 1 ? a : Wide(a.mantissa_ + b.mantissa_ * kDown, a.scale_);
  }
  friend Wide operator-(Wide a) { return {-a.mantissa_, a.scale_}; }
  friend Wide operator-(Wide a, Wide b) { return a + -b; }
  friend bool operator<(Wide a, Wide b) { return (a - b).mantissa_ < 0; }
  Wide& operator+=(Wide other) { return *this = *this + other; }

 private:
  static constexpr int kBits = 256;
  static constexpr double kUp = 0x1p256;
  static constexpr double kDown = 0x1p-256;
  static constexpr std::int64_t kScaleOfZero = std::numeric_limits<std::int64_t>::min() / 4;

  Wide(double mantissa, std::int64_t scale) : mantissa_(mantissa), scale_(scale) {
    // One comparison of the exponent's bits says whether the magnitude is in range.
    if ((std::bit_cast<std::uint64_t>(mantissa) << 1 >> 53) - (1023 - kBits / 2) < kBits) [[likely]] {
      return;
    }
    if (mantissa == 0) scale_ = kScaleOfZero;
    for (; std::abs(mantissa_) < 0x1p-128 && mantissa_ != 0; --scale_) mantissa_ *= kUp;
    for (; std::abs(mantissa_) >= 0x1p128 && std::isfinite(mantissa_); ++scale_) mantissa_ *= kDown;
  }

  // The number is mantissa * 2^(kBits * scale). The mantissa is 0, or has a magnitude in [2^-128, 2^128).
  double mantissa_ = 0;
  std::int64_t scale_ = kScaleOfZero;
};

}  // namespace interlock
