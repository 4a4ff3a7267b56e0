#include "neural/kernels/quantise.h"

#include <algorithm>
#include <cmath>

#include "base/parallel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "neural/kernels/quantise.cpp"
#include <hwy/foreach_target.h>

#include "neural/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace interlock::kernels::HWY_NAMESPACE {

inline constexpr float kLeastStep = 1e-30F;

void quantise_output(const float* weights, std::int64_t inputs, float* whole_numbers, float& step, float& total) {
  Vector reach = all(0);
  for_lanes(inputs, [&](Lanes at) HWY_ATTR {
    const Vector own = at.load(weights);
    reach = hn::Max(reach, hn::Max(hn::Abs(own), hn::Abs(own + hn::Reverse2(kFloat, own))));
  });
  // Once rounded, two neighbours add up to 128 at most, and 128 * 255 fits.
  step = std::max(kLeastStep, hn::ReduceMax(kFloat, reach) / 127);
  Vector sums = all(0);
  for_lanes(inputs, [&](Lanes at) HWY_ATTR {
    const Vector whole = hn::Round(at.load(weights) * all(1 / step));
    at.store(whole, whole_numbers);
    sums += whole;
  });
  total = step * hn::ReduceSum(kFloat, sums);
}

RowScale scale_of_row(const float* values, std::int64_t size) {
  Vector low = all(0);
  Vector high = all(0);
  Vector sums = all(0);
  for_lanes(size, [&](Lanes at) HWY_ATTR {
    const Vector own = at.load(values);
    low = hn::Min(low, own);
    high = hn::Max(high, own);
    sums += own;
  });
  const float least = hn::ReduceMin(kFloat, low);
  const float step = std::max(kLeastStep, (hn::ReduceMax(kFloat, high) - least) / 255);
  // 0 has a byte of its own, since most outputs of an activation are near it. The sum passes on a NaN.
  return {step * std::round(least / step) + 0 * hn::ReduceSum(kFloat, sums), step};
}

void quantise_run(const float* values, std::int64_t size, RowScale scale, std::uint8_t* bytes) {
  constexpr hn::Rebind<std::uint8_t, decltype(kFloat)> kByte;
  const Vector factor = all(1 / scale.step);
  const Vector offset = all(0.5F - scale.low / scale.step);
  for_lanes(size, [&](Lanes at) HWY_ATTR {
    const auto whole =
        hn::ConvertInRangeTo(hn::ScalableTag<std::int32_t>(), hn::MulAdd(at.load(values), factor, offset));
    at.count == kLanes ? hn::StoreU(hn::DemoteTo(kByte, whole), kByte, bytes + at.first)
                       : hn::StoreN(hn::DemoteTo(kByte, whole), kByte, bytes + at.first, at.count);
  });
}

void dequantise_run(float* sums, std::int64_t size, RowScale row, const float* steps, const float* totals,
                    const float* bias) {
  for_lanes(size, [&](Lanes at) HWY_ATTR {
    const Vector offset = hn::MulAdd(all(row.low), at.load(totals), at.load(bias));
    at.store(hn::MulAdd(at.load(sums), all(row.step) * at.load(steps), offset), sums);
  });
}

}  // namespace interlock::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace interlock::kernels {
namespace {

HWY_EXPORT(quantise_output);
HWY_EXPORT(scale_of_row);
HWY_EXPORT(quantise_run);
HWY_EXPORT(dequantise_run);

}  // namespace

WeightScales quantise_weights(ConstFloats weights, std::int64_t inputs, Floats whole_numbers) {
  const std::int64_t outputs = std::ssize(weights) / inputs;
  WeightScales scales{std::vector<float>(outputs), std::vector<float>(outputs)};
  parallel_for(outputs, [&](std::int64_t i) {
    HWY_DYNAMIC_DISPATCH(quantise_output)(&weights[i * inputs], inputs, &whole_numbers[i * inputs], scales.steps[i],
                                          scales.totals[i]);
  });
  return scales;
}

RowScale scale_of(ConstFloats row) { return HWY_DYNAMIC_DISPATCH(scale_of_row)(row.data(), std::ssize(row)); }

void quantise(ConstFloats values, RowScale scale, std::uint8_t* bytes) {
  HWY_DYNAMIC_DISPATCH(quantise_run)(values.data(), std::ssize(values), scale, bytes);
}

void dequantise(Floats sums, RowScale row, const WeightScales& weights, std::int64_t first, ConstFloats bias) {
  HWY_DYNAMIC_DISPATCH(dequantise_run)(sums.data(), std::ssize(sums), row, &weights.steps[first],
                                       &weights.totals[first], &bias[first]);
}

}  // namespace interlock::kernels
#endif
