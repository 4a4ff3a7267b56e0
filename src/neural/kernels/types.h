#pragma once

#include <cstdint>
#include <span>

#include "base/random.h"

namespace interlock {

// What the factors of a matrix product are rounded to. Sums are always float32. There is no backward pass in int8.
enum class Precision { float32, bf16, int8 };

enum class Activation { gelu, relu, tanh };

// Zeroes a share of the values and scales up the rest. Which ones is a function of `noise` and the position alone,
// so a backward pass finds the mask again without storing it, and a resumed run draws what the unbroken one would.
struct Dropout {
  double rate = 0;
  Random noise{0};
  std::int64_t first_row = 0;  // The place of the first row, where the rows are a part of a larger batch.
};

using Floats = std::span<float>;
using ConstFloats = std::span<const float>;

}  // namespace interlock
