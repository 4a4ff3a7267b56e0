#pragma once

#include <vector>

#include "neural/kernels/types.h"

// The scales around a product in int8. Each token and each output has its own, so no row depends on another.
namespace interlock::kernels {

// A value is low + step * its byte.
struct RowScale {
  float low = 0;
  float step = 1;
};

// For each output: a weight is its step times a whole number, and `totals` sums the weights.
struct WeightScales {
  std::vector<float> steps;
  std::vector<float> totals;
};

// Rounds each output's `inputs` weights to whole numbers. Without VNNI, a processor adds the products of two neighbours
// in 16 bits, so the step is the least with which no bytes can overflow that. All processors then get the same sums.
WeightScales quantise_weights(ConstFloats weights, std::int64_t inputs, Floats whole_numbers);

// The scale whose bytes span the row.
RowScale scale_of(ConstFloats row);

void quantise(ConstFloats values, RowScale scale, std::uint8_t* bytes);

// Turns a row's sums of bytes times whole numbers, for the outputs from `first` on, into its product plus the bias.
void dequantise(Floats sums, RowScale row, const WeightScales& weights, std::int64_t first, ConstFloats bias);

}  // namespace interlock::kernels
