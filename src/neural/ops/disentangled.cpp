#include "neural/ops/disentangled.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>

#include <cmath>

namespace interlock {
namespace {

// [rows, heads * width] as [heads, rows, width].
Tensor by_head(const Tensor& rows, std::int64_t heads) { return rows.unflatten(1, {heads, -1}).transpose(0, 1); }

std::vector<Tensor> by_segment(const Tensor& rows, const Segments& segments, std::int64_t heads) {
  const Tensor sizes = segments.offsets.cpu().diff().to(at::kLong);
  std::vector<Tensor> parts =
      rows.split_with_sizes(at::IntArrayRef(sizes.const_data_ptr<std::int64_t>(), sizes.numel()));
  for (Tensor& part : parts) part = by_head(part, heads);
  return parts;
}

}  // namespace

Tensor disentangled_attention(const Ops& ops, const AttentionOperands& in, const RelativePositions& positions,
                              Dropout dropout) {
  const std::vector<Tensor> queries = by_segment(in.queries, in.query_segments, in.heads);
  const std::vector<Tensor> keys = by_segment(in.keys, in.key_segments, in.heads);
  const std::vector<Tensor> values = by_segment(in.values, in.key_segments, in.heads);
  std::vector<Tensor> mixed;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const Tensor distances = at::arange(queries[i].size(1)).unsqueeze(1) - at::arange(keys[i].size(1));
    const Tensor rows = positions.rows.take(distances + positions.rows.numel() / 2);
    // Only the rows that this segment reaches are multiplied, so its result does not depend on the others.
    const auto first = rows.min().item<std::int64_t>();
    const auto reached = [&](const Tensor& all) {
      return by_head(all.slice(0, first, rows.max().item<std::int64_t>() + 1), in.heads).mT();
    };
    const Tensor index = (rows - first).to(ops.device()).expand({in.heads, -1, -1});
    const Tensor scores = queries[i].bmm(keys[i].mT()) + queries[i].bmm(reached(positions.keys)).gather(2, index) +
                          keys[i].bmm(reached(positions.queries)).gather(2, index.mT()).mT();
    const Tensor weights = (scores / std::sqrt(3 * keys[i].size(2))).softmax(2).contiguous();
    const Tensor kept = ops.drop(weights.flatten(0, 1), {dropout.rate, Random(dropout.noise.next())});
    mixed.push_back(kept.view_as(weights).bmm(values[i]).transpose(0, 1).flatten(1));
  }
  return at::cat(mixed);
}

}  // namespace interlock
