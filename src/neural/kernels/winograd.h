#pragma once

#include "neural/kernels/types.h"

// A 3 by 3 convolution with a stride and a padding of 1, by Winograd's F(4x4, 3x3) (Lavin and Gray, 2016). It takes a
// quarter of the multiplications, and is within about 1e-5 of the direct sums, whatever the number of threads.
namespace interlock::kernels {

// The numbers of planes must be multiples of this.
inline constexpr std::int64_t kPlaneBlock = 64;

// [count, height, width, planes], which something else owns.
struct Pictures {
  float* data;
  std::int64_t count;
  std::int64_t height;
  std::int64_t width;
  std::int64_t planes;
};

// `weight` is [3, 3, input planes, output planes].
void convolve(const Pictures& x, ConstFloats weight, const Pictures& out);

// The weight's gradient. That of `x` is a convolution of `d_out` by the weight turned about.
void convolve_backward(const Pictures& x, const Pictures& d_out, Floats d_weight);

}  // namespace interlock::kernels
