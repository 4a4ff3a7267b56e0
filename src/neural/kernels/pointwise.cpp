#include "neural/kernels/pointwise.h"

#include <algorithm>

#include "neural/kernels/parallel.h"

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

void drop_run(const Dropout& dropout, std::int64_t first, const float* x, float* out, std::int64_t size) {
  const MaskRow mask(dropout, first);
  for_lanes(size, [&](Lanes at) HWY_ATTR { at.store(at.load(x) * mask.factors(at), out); });
}

}  // namespace interlock::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace interlock::kernels {
namespace {

HWY_EXPORT(activate_run);
HWY_EXPORT(activate_backward_run);
HWY_EXPORT(drop_run);

void for_runs(ConstFloats values, const std::function<void(std::int64_t first, std::int64_t size)>& body) {
  constexpr std::int64_t kRun = 1 << 15;
  parallel_for(divide_up(std::ssize(values), kRun),
               [&](std::int64_t run) { body(run * kRun, std::min(kRun, std::ssize(values) - run * kRun)); });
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

void drop(const Dropout& dropout, ConstFloats x, Floats out) {
  for_runs(x, [&](std::int64_t first, std::int64_t size) {
    HWY_DYNAMIC_DISPATCH(drop_run)(dropout, first, &x[first], &out[first], size);
  });
}

}  // namespace interlock::kernels
#endif
