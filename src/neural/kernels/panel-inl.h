// Products of the small matrices inside one attention head, whose shapes change with every sequence.
// Compiled once for each instruction set. Include it after <hwy/foreach_target.h>.
#if defined(INTERLOCK_PANEL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef INTERLOCK_PANEL_INL_H
#undef INTERLOCK_PANEL_INL_H
#else
#define INTERLOCK_PANEL_INL_H
#endif

#include <hwy/aligned_allocator.h>

#include <algorithm>

#include "base/parallel.h"
#include "neural/kernels/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace interlock::kernels::HWY_NAMESPACE {

// A product is summed in registers, this many rows and columns at a time.
inline constexpr std::int64_t kPatchRows = 6;
inline constexpr std::int64_t kPatchColumns = 2 * kLanes;

// A left factor: element (i, k) is data[i * down + k * across].
struct Strided {
  const float* data;
  std::int64_t down;
  std::int64_t across;
};

// An aligned matrix of zeros, with room for whole patches past its last row and column.
class Panel {
 public:
  Panel(std::int64_t rows, std::int64_t columns)
      : rows_(rows),
        columns_(round_up(columns, kPatchColumns)),
        // Long rows get a spare cache line, or those of 256 values would all fall into the same few cache sets.
        stride_(columns_ + (columns_ > 64 ? 16 : 0)),
        values_(hwy::AllocateAligned<float>((rows + kPatchRows) * stride_)) {
    if (!values_) throw std::bad_alloc();
    std::fill_n(values_.get(), (rows + kPatchRows) * stride_, 0.0F);
  }

  float* row(std::int64_t index) const { return values_.get() + index * stride_; }
  std::int64_t rows() const { return rows_; }
  std::int64_t padded_columns() const { return columns_; }
  std::int64_t stride() const { return stride_; }

  Strided from_row(std::int64_t index) const { return {row(index), stride_, 1}; }
  Strided transposed() const { return {row(0), 1, stride_}; }

 private:
  std::int64_t rows_;
  std::int64_t columns_;
  std::int64_t stride_;
  hwy::AlignedFreeUniquePtr<float[]> values_;
};

// Four rows by four columns at a time, which the room past a panel's edges allows.
inline Panel transpose(const Panel& panel) {
  constexpr hn::FixedTag<float, 4> kFour;
  Panel result(panel.padded_columns(), panel.rows());
  for (std::int64_t row = 0; row < panel.rows(); row += 4) {
    for (std::int64_t column = 0; column < panel.padded_columns(); column += 4) {
      const auto load = [&](int i) HWY_ATTR { return hn::Load(kFour, panel.row(row + i) + column); };
      const auto store = [&](int i, auto left, auto right) HWY_ATTR {
        hn::Store(hn::InterleaveLower(kFour, left, right), kFour, result.row(column + i) + row);
        hn::Store(hn::InterleaveUpper(kFour, left, right), kFour, result.row(column + i + 1) + row);
      };
      store(0, hn::InterleaveLower(kFour, load(0), load(2)), hn::InterleaveLower(kFour, load(1), load(3)));
      store(2, hn::InterleaveUpper(kFour, load(0), load(2)), hn::InterleaveUpper(kFour, load(1), load(3)));
    }
  }
  return result;
}

enum class Sum { replace, add };

// The first `rows` of `out` become, or gain, left[rows, inner] x (`inner` rows of `right`, from `right_row` on).
// Up to five further rows of `out` get values of no meaning.
template <Sum kSum>
HWY_NOINLINE void multiply(Strided left, const Panel& right, std::int64_t right_row, std::int64_t rows,
                           std::int64_t inner, const Panel& out) {
  const std::int64_t stride = right.stride();
  // A few patches of the left factor stay in the first cache while all the columns pass.
  constexpr std::int64_t kBand = 8 * kPatchRows;
  const std::int64_t strips = out.padded_columns() / kPatchColumns;
  for (std::int64_t part = 0; part < divide_up(rows, kBand) * strips; ++part) {
    const std::int64_t column = part % strips * kPatchColumns;
    const std::int64_t first = part / strips * kBand;
    for (std::int64_t row = first; row < std::min(rows, first + kBand); row += kPatchRows) {
      Vector sums[kPatchRows][2];
#pragma GCC unroll 12
      for (int i = 0; i < 2 * kPatchRows; ++i) {
        const float* place = out.row(row + i / 2) + column + i % 2 * kLanes;
        sums[i / 2][i % 2] = kSum == Sum::add ? hn::Load(kFloat, place) : all(0);
      }
      const float* a = left.data + row * left.down;
      const float* b = right.row(right_row) + column;
#pragma GCC unroll 2
      for (std::int64_t k = 0; k < inner; ++k, a += left.across, b += stride) {
        const Vector low = hn::Load(kFloat, b);
        const Vector high = hn::Load(kFloat, b + kLanes);
#pragma GCC unroll 6
        for (int i = 0; i < kPatchRows; ++i) {
          const Vector factor = all(a[i * left.down]);
          sums[i][0] = hn::MulAdd(factor, low, sums[i][0]);
          sums[i][1] = hn::MulAdd(factor, high, sums[i][1]);
        }
      }
#pragma GCC unroll 12
      for (int i = 0; i < 2 * kPatchRows; ++i) {
        hn::Store(sums[i / 2][i % 2], kFloat, out.row(row + i / 2) + column + i % 2 * kLanes);
      }
    }
  }
}

}  // namespace interlock::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
