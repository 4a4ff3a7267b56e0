#include "neural/kernels/pointwise.h"

#include <algorithm>

#include "base/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "neural/kernels/pointwise.cpp"
#include <hwy/foreach_target.h>

#include "neural/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace interlock::kernels::HWY_NAMESPACE {

struct Curve {
  Vector value;
  Vector slope;
};

// x P(x), with the normal distribution P from Abramowitz and Stegun, 26.2.17, which is within 1e-7 of it.
HWY_INLINE Curve gelu(Vector x) {
  const Vector density = all(0.39894228F) * exp_of_negative(all(-0.5F) * x * x);
  const Vector t = all(1) / hn::MulAdd(hn::Abs(x), all(0.2316419F), all(1));
  Vector series = hn::MulAdd(t, all(1.330274429F), all(-1.821255978F));
  series = hn::MulAdd(series, t, all(1.781477937F));
  series = hn::MulAdd(series, t, all(-0.356563782F));
  series = hn::MulAdd(series, t, all(0.319381530F));
  const Vector tail = density * series * t;
  const Vector below = hn::IfNegativeThenElse(x, tail, all(1) - tail);
  return {x * below, hn::MulAdd(x, density, below)};
}

HWY_INLINE Curve curve(Activation function, Vector x) {
  if (function == Activation::gelu) return gelu(x);
  if (function == Activation::relu) {
    const auto off = x <= all(0);
    return {hn::IfThenZeroElse(off, x), hn::IfThenZeroElse(off, all(1))};
  }
  const Vector tanh = hn::IfThenElse(hn::IsNaN(x), x, hn::Tanh(kFloat, x));
  return {tanh, hn::NegMulAdd(tanh, tanh, all(1))};
}

void activate_run(Activation function, const float* x, float* out, std::int64_t size) {
  for_lanes(size, [&](Lanes at) HWY_ATTR { at.store(curve(function, at.load(x)).value, out); });
}

void activate_backward_run(Activation function, const float* x, const float* d_out, float* d_x, std::int64_t size) {
  for_lanes(size, [&](Lanes at) HWY_ATTR { at.store(curve(function, at.load(x)).slope * at.load(d_out), d_x); });
}

// `place` is that of the first value in the whole batch. A run's values share a row of the mask.
void drop_run(const Dropout& dropout, std::int64_t place, std::int64_t run, const float* x, float* out,
              std::int64_t size) {
  const std::int64_t offset = place % run;
  const MaskRow mask(dropout, place - offset);
  for_lanes(size, [&](Lanes at) HWY_ATTR { at.store(at.load(x) * mask.factors({offset + at.first, at.count}), out); });
}

}  // namespace interlock::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace interlock::kernels {
namespace {

HWY_EXPORT(activate_run);
HWY_EXPORT(activate_backward_run);
HWY_EXPORT(drop_run);

constexpr std::int64_t kRun = 1 << 15;

// The first run is shorter by `lead`.
void for_runs(ConstFloats values, const std::function<void(std::int64_t first, std::int64_t size)>& body,
              std::int64_t lead = 0) {
  parallel_for(divide_up(lead + std::ssize(values), kRun), [&](std::int64_t run) {
    const std::int64_t first = std::max<std::int64_t>(0, run * kRun - lead);
    body(first, std::min((run + 1) * kRun - lead, std::ssize(values)) - first);
  });
}

}  // namespace

void activate(Activation function, ConstFloats x, Floats out) {
  for_runs(x, [&](std::int64_t first, std::int64_t size) {
    HWY_DYNAMIC_DISPATCH(activate_run)(function, &x[first], &out[first], size);
  });
}

void activate_backward(Activation function, ConstFloats x, ConstFloats d_out, Floats d_x) {
  for_runs(x, [&](std::int64_t first, std::int64_t size) {
    HWY_DYNAMIC_DISPATCH(activate_backward_run)(function, &x[first], &d_out[first], &d_x[first], size);
  });
}

void activate_in_place(Activation function, Floats x) {
  HWY_DYNAMIC_DISPATCH(activate_run)(function, x.data(), x.data(), std::ssize(x));
}

void drop(const Dropout& dropout, std::int64_t width, ConstFloats x, Floats out) {
  const std::int64_t start = dropout.first_row * width;
  const auto body = [&](std::int64_t first, std::int64_t size) {
    HWY_DYNAMIC_DISPATCH(drop_run)(dropout, start + first, kRun, &x[first], &out[first], size);
  };
  for_runs(x, body, start % kRun);
}

}  // namespace interlock::kernels
#endif
