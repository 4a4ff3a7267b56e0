#pragma once

#include "neural/ops/ops.h"

namespace interlock {

// DeBERTa's stand-ins for how far a key lies from its query: a row for each bucket of distances.
struct RelativePositions {
  Tensor queries;
  Tensor keys;
  // int64 on the CPU. Of 2n - 1 entries, with n no less than the longest segment, entry n - 1 + i - j is the row for
  // query i and key j.
  Tensor rows;
};

// Attention whose scores add three products: of the query and the key, and of each with their relative position.
// A segment's queries are its first positions. It is plain ATen, on any device.
Tensor disentangled_attention(const Ops& ops, const AttentionOperands& in, const RelativePositions& positions,
                              Dropout dropout);

}  // namespace interlock
