#pragma once

#include "neural/kernels/types.h"

namespace interlock::kernels {

// out = layer_norm(residual + dropout(x)) * gain + bias, row by row. A row is as long as `gain`.
struct AddNorm {
  ConstFloats x;
  ConstFloats residual;
  ConstFloats gain;
  ConstFloats bias;
  double epsilon;
  Dropout dropout;
  Floats out;
  // For the backward pass: the rows before gain and bias, which may be `out` when there will be none, and one
  // over each row's deviation.
  Floats standardised;
  Floats scales;
};

struct AddNormBackward {
  ConstFloats standardised;
  ConstFloats scales;
  ConstFloats gain;
  Dropout dropout;
  ConstFloats d_out;
  Floats d_x;
  Floats d_residual;
  Floats d_gain;
  Floats d_bias;
};

void run(const AddNorm& job);
void run(const AddNormBackward& job);

}  // namespace interlock::kernels
