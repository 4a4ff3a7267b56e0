#include "neural/kernels/attention.h"

#include <hwy/cache_control.h>

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "neural/kernels/attention.cpp"
#include <hwy/foreach_target.h>

#include "neural/kernels/panel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace interlock::kernels::HWY_NAMESPACE {

// The queries whose weights are held at once, few enough to stay in the cache.
constexpr std::int64_t kQueryBlock = 8 * kPatchRows;

// Where one head of one sequence lies in an array of [rows, heads, width].
struct Slice {
  std::int64_t first_row;
  std::int64_t rows;
  std::int64_t head;
  std::int64_t heads;
  std::int64_t width;

  // The index of the row's head among all rows' heads, and of its first value.
  std::int64_t index(std::int64_t row) const { return (first_row + row) * heads + head; }
  std::int64_t start(std::int64_t row) const { return index(row) * width; }

  void copy(const float* from, float scale, float* to) const {
    for_lanes(width, [&](Lanes at) HWY_ATTR { at.store(at.load(from) * all(scale), to); });
  }

  Panel gather(ConstFloats array, float scale = 1) const {
    Panel panel(rows, width);
    for (std::int64_t row = 0; row < rows; ++row) {
      // A head's rows lie too far apart for the processor to fetch them ahead by itself.
      const float* ahead = &array[start(std::min(row + 12, rows - 1))];
      for (std::int64_t i = 0; i < width; i += 16) hwy::Prefetch(ahead + i);
      copy(&array[start(row)], scale, panel.row(row));
    }
    return panel;
  }

  void scatter(const Panel& panel, Floats array) const {
    for (std::int64_t row = 0; row < rows; ++row) copy(panel.row(row), 1, &array[start(row)]);
  }
};

// One head of one sequence, and the scores of one block of its queries.
struct Head {
  Head(const AttentionInput& in, std::int64_t task)
      : query_slice(slice(in, in.query_offsets, task)),
        key_slice(slice(in, in.key_offsets, task)),
        scale(1 / std::sqrt(static_cast<float>(in.head_width))),
        queries(query_slice.gather(in.queries, scale)),
        keys_transposed(transpose(key_slice.gather(in.keys))),
        scores(kQueryBlock, key_slice.rows) {}

  static Slice slice(const AttentionInput& in, std::span<const std::int32_t> offsets, std::int64_t task) {
    const std::int64_t sequence = task / in.heads;
    return {offsets[sequence], offsets[sequence + 1] - offsets[sequence], task % in.heads, in.heads, in.head_width};
  }

  // Scores the block that starts at query `first`, and returns its size. Padding scores too low to get any weight.
  std::int64_t score_block(std::int64_t first) const {
    const std::int64_t rows = std::min(kQueryBlock, query_slice.rows - first);
    multiply<Sum::replace>(queries.from_row(first), keys_transposed, 0, rows, key_slice.width, scores);
    for (std::int64_t row = 0; row < rows; ++row) {
      std::fill(scores.row(row) + key_slice.rows, scores.row(row) + scores.padded_columns(), -1e30F);
    }
    return rows;
  }

  Slice query_slice;
  Slice key_slice;
  float scale;
  Panel queries;
  Panel keys_transposed;
  Panel scores;
};

void forward_head(const Attention& job, std::int64_t task) {
  const Head head(job.in, task);
  const Slice& queries = head.query_slice;
  const Panel values = head.key_slice.gather(job.in.values);
  const Panel mixed(kQueryBlock, queries.width);
  const std::int64_t length = head.scores.padded_columns();

  for (std::int64_t first = 0; first < queries.rows; first += kQueryBlock) {
    const std::int64_t rows = head.score_block(first);
    float totals[kQueryBlock];
    for (std::int64_t row = 0; row < rows; ++row) {
      float* scores = head.scores.row(row);
      Vector highest = all(-1e30F);
      for_lanes(length, [&](Lanes at) HWY_ATTR { highest = hn::Max(highest, at.load(scores)); });
      highest = hn::MaxOfLanes(kFloat, highest);

      const MaskRow mask(job.in.dropout, queries.index(job.in.dropout.first_row + first + row));
      Vector total = all(0);
      for_lanes(length, [&](Lanes at) HWY_ATTR {
        const Vector weight = exp_of_negative(at.load(scores) - highest);
        total += weight;
        at.store(weight * mask.factors(at), scores);
      });
      totals[row] = hn::ReduceSum(kFloat, total);
      job.log_sums[queries.index(first + row)] = hn::GetLane(highest) + std::log(totals[row]);
    }
    multiply<Sum::replace>(head.scores.from_row(0), values, 0, rows, head.key_slice.rows, mixed);
    for (std::int64_t row = 0; row < rows; ++row) {
      queries.copy(mixed.row(row), 1 / totals[row], &job.out[queries.start(first + row)]);
    }
  }
}

void backward_head(const AttentionBackward& job, std::int64_t task) {
  const Head head(job.in, task);
  const Slice& queries = head.query_slice;
  const Slice& keys = head.key_slice;
  const Panel scaled_keys = keys.gather(job.in.keys, head.scale);
  const Panel values_transposed = transpose(keys.gather(job.in.values));
  const Panel d_out = queries.gather(job.d_out);
  const Panel d_scores(kQueryBlock, keys.rows);
  const Panel d_queries(kQueryBlock, queries.width);
  const Panel d_keys(keys.rows, keys.width);
  const Panel d_values(keys.rows, keys.width);

  for (std::int64_t first = 0; first < queries.rows; first += kQueryBlock) {
    const std::int64_t rows = head.score_block(first);
    multiply<Sum::replace>(d_out.from_row(first), values_transposed, 0, rows, keys.width, d_scores);
    for (std::int64_t row = 0; row < rows; ++row) {
      // The softmax's backward pass needs the weighted mean of the weights' gradients, which equals out . d_out.
      const float* out = &job.out[queries.start(first + row)];
      Vector mean = all(0);
      for_lanes(queries.width,
                [&](Lanes at) HWY_ATTR { mean = hn::MulAdd(at.load(out), at.load(d_out.row(first + row)), mean); });
      mean = hn::SumOfLanes(kFloat, mean);

      const Vector log_sum = all(job.log_sums[queries.index(first + row)]);
      const MaskRow mask(job.in.dropout, queries.index(job.in.dropout.first_row + first + row));
      float* scores = head.scores.row(row);
      float* gradients = d_scores.row(row);
      for_lanes(d_scores.padded_columns(), [&](Lanes at) HWY_ATTR {
        const Vector weight = exp_of_negative(at.load(scores) - log_sum);
        const Vector factor = mask.factors(at);
        at.store(weight * factor, scores);
        at.store(weight * hn::MulSub(at.load(gradients), factor, mean), gradients);
      });
    }
    multiply<Sum::add>(head.scores.transposed(), d_out, first, keys.rows, rows, d_values);
    multiply<Sum::add>(d_scores.transposed(), head.queries, first, keys.rows, rows, d_keys);
    multiply<Sum::replace>(d_scores.from_row(0), scaled_keys, 0, rows, keys.rows, d_queries);
    for (std::int64_t row = 0; row < rows; ++row) {
      queries.copy(d_queries.row(row), 1, &job.d_queries[queries.start(first + row)]);
    }
  }
  keys.scatter(d_keys, job.d_keys);
  keys.scatter(d_values, job.d_values);
}

}  // namespace interlock::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace interlock::kernels {
namespace {

HWY_EXPORT(forward_head);
HWY_EXPORT(backward_head);

std::int64_t tasks(const AttentionInput& in) { return (std::ssize(in.key_offsets) - 1) * in.heads; }

}  // namespace

void run(const Attention& job) {
  parallel_for(tasks(job.in), [&](std::int64_t task) { HWY_DYNAMIC_DISPATCH(forward_head)(job, task); });
}

void run(const AttentionBackward& job) {
  parallel_for(tasks(job.in), [&](std::int64_t task) { HWY_DYNAMIC_DISPATCH(backward_head)(job, task); });
}

}  // namespace interlock::kernels
#endif
