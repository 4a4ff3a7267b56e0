#include "neural/kernels/add_norm.h"

#include <algorithm>
#include <cmath>

#include "base/matrix.h"
#include "base/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "neural/kernels/add_norm.cpp"
#include <hwy/foreach_target.h>

#include "neural/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace interlock::kernels::HWY_NAMESPACE {

HWY_INLINE float mean(Vector sums, std::int64_t count) {
  return hn::ReduceSum(kFloat, sums) / static_cast<float>(count);
}

void forward_row(const AddNorm& job, std::int64_t row) {
  const std::int64_t width = std::ssize(job.gain);
  const float* x = &job.x[row * width];
  const float* residual = &job.residual[row * width];
  float* z = &job.standardised[row * width];
  float* out = &job.out[row * width];
  const MaskRow mask(job.dropout, job.dropout.first_row + row);

  Vector sums = all(0);
  for_lanes(width, [&](Lanes at) HWY_ATTR {
    const Vector value = hn::MulAdd(at.load(x), mask.factors(at), at.load(residual));
    at.store(value, z);
    sums += value;
  });
  const Vector centre = all(mean(sums, width));
  Vector squares = all(0);
  for_lanes(width, [&](Lanes at) HWY_ATTR {
    const Vector gap = hn::IfThenElseZero(hn::FirstN(kFloat, at.count), at.load(z) - centre);
    squares = hn::MulAdd(gap, gap, squares);
  });
  job.scales[row] = 1 / std::sqrt(mean(squares, width) + static_cast<float>(job.epsilon));
  const Vector scale = all(job.scales[row]);
  for_lanes(width, [&](Lanes at) HWY_ATTR {
    const Vector standardised = (at.load(z) - centre) * scale;
    at.store(standardised, z);
    at.store(hn::MulAdd(standardised, at.load(job.gain.data()), at.load(job.bias.data())), out);
  });
}

// Adds the row's share to `d_gain` and `d_bias`.
void backward_row(const AddNormBackward& job, std::int64_t row, float* d_gain, float* d_bias) {
  const std::int64_t width = std::ssize(job.gain);
  const float* gain = job.gain.data();
  const float* z = &job.standardised[row * width];
  const float* d_out = &job.d_out[row * width];
  float* d_x = &job.d_x[row * width];
  float* d_residual = &job.d_residual[row * width];
  const MaskRow mask(job.dropout, job.dropout.first_row + row);

  Vector sums = all(0);
  Vector products = all(0);
  for_lanes(width, [&](Lanes at) HWY_ATTR {
    const Vector d_z = at.load(d_out) * at.load(gain);
    sums += d_z;
    products = hn::MulAdd(d_z, at.load(z), products);
    at.store(hn::MulAdd(at.load(d_out), at.load(z), at.load(d_gain)), d_gain);
    at.store(at.load(d_out) + at.load(d_bias), d_bias);
  });
  const Vector centre = all(mean(sums, width));
  const Vector along = all(mean(products, width));
  const Vector scale = all(job.scales[row]);
  for_lanes(width, [&](Lanes at) HWY_ATTR {
    const Vector d_sum = (at.load(d_out) * at.load(gain) - centre - at.load(z) * along) * scale;
    at.store(d_sum, d_residual);
    at.store(d_sum * mask.factors(at), d_x);
  });
}

}  // namespace interlock::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace interlock::kernels {
namespace {

HWY_EXPORT(forward_row);
HWY_EXPORT(backward_row);

constexpr std::int64_t kBand = 64;

void for_rows(std::int64_t rows, const std::function<void(std::int64_t row)>& body) {
  parallel_for(divide_up(rows, kBand), [&](std::int64_t band) {
    for (std::int64_t row = band * kBand; row < std::min(rows, (band + 1) * kBand); ++row) body(row);
  });
}

void add_rows(const Matrix<float>& parts, Floats total) {
  std::ranges::fill(total, 0);
  for (std::size_t i = 0; i < parts.rows(); ++i)
    std::ranges::transform(total, parts.row(i), total.begin(), std::plus());
}

}  // namespace

void run(const AddNorm& job) {
  for_rows(std::ssize(job.scales), [&](std::int64_t row) { HWY_DYNAMIC_DISPATCH(forward_row)(job, row); });
}

void run(const AddNormBackward& job) {
  // A sum for each band, added up in order, so that the result does not depend on the threads.
  Matrix<float> d_gain(divide_up(std::ssize(job.scales), kBand), job.gain.size());
  Matrix<float> d_bias = d_gain;
  for_rows(std::ssize(job.scales), [&](std::int64_t row) {
    HWY_DYNAMIC_DISPATCH(backward_row)(job, row, &d_gain(row / kBand, 0), &d_bias(row / kBand, 0));
  });
  add_rows(d_gain, job.d_gain);
  add_rows(d_bias, job.d_bias);
}

}  // namespace interlock::kernels
#endif
