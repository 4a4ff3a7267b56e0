#pragma once

#include "neural/kernels/types.h"

namespace interlock::kernels {

// out = f(x). `out` may be `x`.
void activate(Activation function, ConstFloats x, Floats out);

// d_x = f'(x) d_out.
void activate_backward(Activation function, ConstFloats x, ConstFloats d_out, Floats d_x);

// Dropout is linear, so this is its backward pass too.
void drop(const Dropout& dropout, ConstFloats x, Floats out);

}  // namespace interlock::kernels
