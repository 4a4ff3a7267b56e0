// Vector helpers, compiled once for each instruction set. Include it after <hwy/foreach_target.h>.
#if defined(INTERLOCK_VECTOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef INTERLOCK_VECTOR_INL_H
#undef INTERLOCK_VECTOR_INL_H
#else
#define INTERLOCK_VECTOR_INL_H
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include "neural/kernels/types.h"

HWY_BEFORE_NAMESPACE();
namespace interlock::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Vector = hn::Vec<hn::ScalableTag<float>>;
inline constexpr hn::ScalableTag<float> kFloat;
inline constexpr hn::ScalableTag<std::uint32_t> kWord;
inline constexpr std::int64_t kLanes = hn::MaxLanes(kFloat);

HWY_INLINE Vector all(float value) { return hn::Set(kFloat, value); }

// The part of an array that one vector covers. Lanes past `count` load as zero and are not stored.
struct Lanes {
  std::int64_t first;
  std::int64_t count;

  HWY_INLINE Vector load(const float* array) const {
    return count == kLanes ? hn::LoadU(kFloat, array + first) : hn::LoadN(kFloat, array + first, count);
  }
  HWY_INLINE void store(Vector value, float* array) const {
    count == kLanes ? hn::StoreU(value, kFloat, array + first) : hn::StoreN(value, kFloat, array + first, count);
  }
};

template <class Body>
HWY_INLINE HWY_FLATTEN void for_lanes(std::int64_t size, const Body& body) {
  std::int64_t first = 0;
  for (; first + kLanes <= size; first += kLanes) body(Lanes{first, kLanes});
  if (first < size) body(Lanes{first, size - first});
}

// One row of a dropout mask. A lane's fate is a hash of its column, the same for every width of vector.
class MaskRow {
 public:
  HWY_INLINE MaskRow(const Dropout& dropout, std::uint64_t row)
      : key_(dropout.rate > 0 ? dropout.noise.fork(row).next() : 0),
        threshold_(static_cast<std::uint32_t>(dropout.rate * 0x1p32)),
        scale_(static_cast<float>(1 / (1 - dropout.rate))) {}

  // 0 where a value is dropped, and 1 / (1 - rate) where it is kept.
  HWY_INLINE Vector factors(const Lanes& lanes) const {
    if (threshold_ == 0) return all(1);
    // Two rounds of multiply and xor-shift, each keyed with half of the row's key.
    auto bits = hn::Iota(kWord, 0) + hn::Set(kWord, static_cast<std::uint32_t>(key_ + lanes.first));
    bits = (bits ^ hn::ShiftRight<16>(bits)) * hn::Set(kWord, 0x21f0aaad);
    bits = (bits ^ hn::ShiftRight<15>(bits) ^ hn::Set(kWord, static_cast<std::uint32_t>(key_ >> 32))) *
           hn::Set(kWord, 0x735a2d97);
    return hn::IfThenZeroElse(hn::RebindMask(kFloat, bits < hn::Set(kWord, threshold_)), all(scale_));
  }

 private:
  std::uint64_t key_;
  std::uint32_t threshold_;
  float scale_;
};

// e^x for x <= 0, within 3e-7 of it. Results under 1e-17 become 0, as their products would be slow denormals.
HWY_INLINE Vector exp_of_negative(Vector x) {
  const auto power = hn::NearestInt(x * all(1.44269504F));
  const Vector whole = hn::ConvertTo(kFloat, power);
  const Vector rest = hn::NegMulAdd(whole, all(-2.12194440e-4F), hn::NegMulAdd(whole, all(0.693359375F), x));
  Vector series = hn::MulAdd(rest, all(1.0F / 720), all(1.0F / 120));
  series = hn::MulAdd(series, rest, all(1.0F / 24));
  series = hn::MulAdd(series, rest, all(1.0F / 6));
  series = hn::MulAdd(series, rest, all(0.5F));
  series = hn::MulAdd(series, rest, all(1));
  series = hn::MulAdd(series, rest, all(1));
  const auto bits = hn::BitCast(hn::ScalableTag<std::int32_t>(), series) + hn::ShiftLeft<23>(power);
  return hn::IfThenZeroElse(x < all(-39), hn::BitCast(kFloat, bits));
}

}  // namespace interlock::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
