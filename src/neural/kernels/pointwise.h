#pragma once

#include "neural/kernels/types.h"

namespace interlock::kernels {

// out = f(x). `out` may be `x`.
void activate(Activation function, ConstFloats x, Floats out);

// The same on the calling thread, for a few values.
void activate_in_place(Activation function, Floats x);

// d_x = f'(x) d_out.
void activate_backward(Activation function, ConstFloats x, ConstFloats d_out, Floats d_x);

// On rows of `width` values. Dropout is linear, so this is its backward pass too.
void drop(const Dropout& dropout, std::int64_t width, ConstFloats x, Floats out);

}  // namespace interlock::kernels
