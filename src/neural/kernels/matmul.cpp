#include "neural/kernels/matmul.h"

#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>

#include <algorithm>
#include <array>

#include "base/parallel.h"
#include "neural/kernels/pointwise.h"
#include "neural/kernels/quantise.h"
#include "neural/kernels/tile.h"

namespace interlock::kernels {
namespace {

// Aligned room for equal blocks, with no values yet.
class Slots {
 public:
  Slots(std::int64_t count, std::size_t bytes)
      : bytes_(round_up(static_cast<std::int64_t>(bytes), HWY_ALIGNMENT)),
        memory_(hwy::AllocateAligned<std::byte>(count * bytes_)) {
    if (!memory_) throw std::bad_alloc();
  }

  std::byte* operator[](std::int64_t index) const { return memory_.get() + index * bytes_; }

 private:
  std::int64_t bytes_;
  hwy::AlignedFreeUniquePtr<std::byte[]> memory_;
};

}  // namespace

// The matrix in panels of columns, each cut into slices of the inner dimension.
struct PackedMatrix::Blocks {
  // Some rows of a left factor, in the same slices.
  struct Band {
    std::int64_t rows;
    Slots slices;
    std::array<RowScale, Tile::kRows> scales;  // In int8.
  };

  Blocks(MatrixView right, Precision rounding)
      : shape{nullptr, right.rows, right.columns},
        precision(rounding),
        depth(Tile::max_inner(precision)),
        panels(divide_up(right.columns, Tile::kMaxColumns)),
        slices(divide_up(right.rows, depth)),
        packed(panels * slices, tile(0, 0).right_bytes()) {
    std::vector<float> whole_numbers;
    if (precision == Precision::int8) {
      if (!right.column_major) throw std::invalid_argument("int8 weights must be column-major");
      whole_numbers.resize(right.rows * right.columns);
      scales = quantise_weights({right.data, whole_numbers.size()}, right.rows, whole_numbers);
      right.data = whole_numbers.data();
    }
    parallel_for(panels * slices, [&](std::int64_t index) {
      const std::int64_t panel = index % panels;
      const std::int64_t slice = index / panels;
      tile(panel, slice).pack_right(right, slice * depth, panel * Tile::kMaxColumns, block(panel, slice));
    });
  }

  Tile& tile(std::int64_t panel, std::int64_t slice) const {
    return Tile::at(shape, slice * depth, panel * Tile::kMaxColumns, precision);
  }

  std::byte* block(std::int64_t panel, std::int64_t slice) const { return packed[panel * slices + slice]; }

  Band pack_band(const MatrixView& left, std::int64_t first) const {
    Band band{std::min(Tile::kRows, left.rows - first), {slices, tile(0, 0).left_bytes()}};
    for (std::int64_t slice = 0; slice < slices; ++slice) {
      Tile& own = tile(0, slice);
      if (precision != Precision::int8) {
        own.pack_left(left, first, slice * depth, band.slices[slice]);
        continue;
      }
      auto* bytes = reinterpret_cast<std::uint8_t*>(band.slices[slice]);
      if (band.rows < Tile::kRows || left.columns % own.inner() != 0) std::fill_n(bytes, own.left_bytes(), 0);
      for (std::int64_t row = 0; row < band.rows; ++row) {
        const ConstFloats values(left.data + (first + row) * left.columns, left.columns);
        if (slice == 0) band.scales[row] = scale_of(values);
        quantise(values.subspan(slice * depth, std::min(depth, left.columns - slice * depth)), band.scales[row],
                 bytes + row * own.inner());
      }
    }
    return band;
  }

  // Fills one panel of the band's rows of the product, which start at `out`.
  void multiply_panel(const Band& band, std::int64_t panel, ConstFloats bias, std::optional<Activation> then,
                      float* out) const {
    const std::int64_t first = panel * Tile::kMaxColumns;
    const std::int64_t width = tile(panel, 0).columns();
    const bool is_scaled = precision == Precision::int8;
    alignas(HWY_ALIGNMENT) float sums[Tile::kRows * Tile::kMaxColumns];
    const bool starts_at_bias = !bias.empty() && !is_scaled;
    for (std::int64_t row = 0; starts_at_bias && row < Tile::kRows; ++row)
      std::copy_n(&bias[first], width, &sums[row * width]);
    for (std::int64_t slice = 0; slice < slices; ++slice) {
      tile(panel, slice)
          .multiply(band.slices[slice], block(panel, slice), sums, band.rows, starts_at_bias || slice > 0);
    }
    for (std::int64_t row = 0; row < band.rows; ++row) {
      // The rows lie too far apart for the processor to fetch them ahead by itself.
      const float* ahead = out + std::min(row + 4, band.rows - 1) * shape.columns + first;
      for (std::int64_t i = 0; i < width; i += 16) hwy::Prefetch(ahead + i);
      const Floats own(&sums[row * width], width);
      if (is_scaled) dequantise(own, band.scales[row], scales, first, bias);
      if (then) activate_in_place(*then, own);
      std::ranges::copy(own, out + row * shape.columns + first);
    }
  }

  MatrixView shape;  // Its data is not kept.
  Precision precision;
  std::int64_t depth;
  std::int64_t panels;
  std::int64_t slices;
  Slots packed;
  WeightScales scales;  // In int8.
};

PackedMatrix::PackedMatrix(MatrixView right, Precision precision)
    : blocks_(std::make_shared<Blocks>(right, precision)) {}

void PackedMatrix::multiply(MatrixView left, ConstFloats bias, Floats out, std::optional<Activation> then) const {
  const Blocks& right = *blocks_;
  const std::int64_t columns = right.shape.columns;
  if (left.columns != right.shape.rows || std::ssize(out) != left.rows * columns ||
      (right.precision == Precision::int8 && (left.column_major || bias.empty()))) {
    throw std::invalid_argument("the shapes of a matrix product do not agree");
  }
  if (left.rows == 0) return;

  // A task packs a band of rows once and uses it for many panels. Bands are shared out only to keep threads busy.
  constexpr std::int64_t kTasksPerThread = 12;
  const std::int64_t bands = divide_up(left.rows, Tile::kRows);
  const std::int64_t shares = std::min(right.panels, divide_up(1 + kTasksPerThread * (thread_count() - 1), bands));
  parallel_for(bands * shares, [&](std::int64_t task) {
    const std::int64_t row = task / shares * Tile::kRows;
    const Blocks::Band band = right.pack_band(left, row);
    for (std::int64_t panel = task % shares; panel < right.panels; panel += shares) {
      right.multiply_panel(band, panel, bias, then, &out[row * columns]);
    }
  });
}

bool has_fast_bf16() {
#if defined(__x86_64__)
  const auto needed = static_cast<unsigned>(dnnl::cpu_isa::avx512_core_bf16);
  return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & needed) == needed;
#else
  return false;
#endif
}

std::string matmul_implementation(Precision precision) {
  return Tile(Tile::max_inner(precision), Tile::kMaxColumns, precision).implementation();
}

}  // namespace interlock::kernels
