#include "neural/kernels/matmul.h"

#include <hwy/aligned_allocator.h>

#include <algorithm>

#include "neural/kernels/parallel.h"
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
  Blocks(MatrixView right, Precision rounding)
      : shape{nullptr, right.rows, right.columns},
        precision(rounding),
        depth(Tile::max_inner(precision)),
        panels(divide_up(right.columns, Tile::kMaxColumns)),
        slices(divide_up(right.rows, depth)),
        packed(panels * slices, tile(0, 0).right_bytes()) {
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

  // Fills one panel of the rows `out`, from the slices of their left factor.
  void multiply_panel(const Slots& left, std::int64_t panel, ConstFloats bias, Floats out) const {
    const std::int64_t first = panel * Tile::kMaxColumns;
    const std::int64_t width = tile(panel, 0).columns();
    alignas(HWY_ALIGNMENT) float sums[Tile::kRows * Tile::kMaxColumns];
    for (std::int64_t row = 0; row < Tile::kRows; ++row) {
      bias.empty() ? std::fill_n(&sums[row * width], width, 0.0F)
                   : std::copy_n(&bias[first], width, &sums[row * width]);
    }
    for (std::int64_t slice = 0; slice < slices; ++slice) {
      tile(panel, slice).accumulate(left[slice], block(panel, slice), sums);
    }
    for (std::int64_t row = 0; row < std::ssize(out) / shape.columns; ++row) {
      std::copy_n(&sums[row * width], width, &out[row * shape.columns + first]);
    }
  }

  MatrixView shape;  // Its data is not kept.
  Precision precision;
  std::int64_t depth;
  std::int64_t panels;
  std::int64_t slices;
  Slots packed;
};

PackedMatrix::PackedMatrix(MatrixView right, Precision precision)
    : blocks_(std::make_shared<Blocks>(right, precision)) {}

void PackedMatrix::multiply(MatrixView left, ConstFloats bias, Floats out) const {
  const Blocks& right = *blocks_;
  const std::int64_t columns = right.shape.columns;
  if (left.columns != right.shape.rows || std::ssize(out) != left.rows * columns) {
    throw std::invalid_argument("the shapes of a matrix product do not agree");
  }
  if (left.rows == 0) return;

  // A task packs a band of rows once and uses it for many panels. Bands are shared out only to keep threads busy.
  constexpr std::int64_t kTasksPerThread = 12;
  const std::int64_t bands = divide_up(left.rows, Tile::kRows);
  const std::int64_t shares = std::min(right.panels, divide_up(kTasksPerThread * thread_count(), bands));
  parallel_for(bands * shares, [&](std::int64_t task) {
    const std::int64_t row = task / shares * Tile::kRows;
    const Slots band(right.slices, right.tile(0, 0).left_bytes());
    for (std::int64_t slice = 0; slice < right.slices; ++slice) {
      right.tile(0, slice).pack_left(left, row, slice * right.depth, band[slice]);
    }
    const Floats rows = out.subspan(row * columns, std::min(Tile::kRows, left.rows - row) * columns);
    for (std::int64_t panel = task % shares; panel < right.panels; panel += shares) {
      right.multiply_panel(band, panel, bias, rows);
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
