#pragma once

#include "neural/kernels/types.h"

namespace interlock::kernels {

// Packed sequences: the queries of sequence i are the rows from query_offsets[i] up to query_offsets[i + 1], and
// they attend to its rows of keys and values, of which it has at least one. A row is [heads, head_width].
struct AttentionInput {
  std::span<const std::int32_t> query_offsets;
  std::span<const std::int32_t> key_offsets;
  std::int64_t heads;
  std::int64_t head_width;
  Dropout dropout;
  ConstFloats queries;
  ConstFloats keys;
  ConstFloats values;
};

// out = dropout(softmax(queries keys^T / sqrt(head_width))) values. The weights are never stored whole.
struct Attention {
  AttentionInput in;
  Floats out;
  Floats log_sums;  // [query rows, heads]: the log of the softmax's denominator, for the backward pass.
};

struct AttentionBackward {
  AttentionInput in;
  ConstFloats out;
  ConstFloats log_sums;
  ConstFloats d_out;
  Floats d_queries;
  Floats d_keys;
  Floats d_values;
};

void run(const Attention& job);
void run(const AttentionBackward& job);

}  // namespace interlock::kernels
