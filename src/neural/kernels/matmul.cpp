#include "neural/kernels/matmul.h"

#include <algorithm>

#include "base/matrix.h"
#include "neural/kernels/parallel.h"
#include "neural/kernels/tile.h"

namespace interlock::kernels {

struct PackedMatrix::Blocks {
  MatrixView shape;  // Its data is not kept.
  Precision precision;
  Matrix<dnnl::memory> packed;  // [panels of columns, slices of the inner dimension].

  std::int64_t panels() const { return static_cast<std::int64_t>(packed.rows()); }
  std::int64_t slices() const { return static_cast<std::int64_t>(packed.columns()); }

  Tile& tile(std::int64_t panel, std::int64_t slice) const {
    return Tile::at(shape, slice * Tile::kMaxInner, panel * Tile::kMaxColumns, precision);
  }

  // Fills one panel of the rows `out`, whose left factor is `left`, slice by slice.
  void multiply_panel(std::span<const dnnl::memory> left, std::int64_t panel, ConstFloats bias, Floats out) const {
    const std::int64_t first = panel * Tile::kMaxColumns;
    const std::int64_t width = tile(panel, 0).columns();
    const dnnl::memory sums = tile(panel, 0).allocate_sums();
    auto* values = static_cast<float*>(sums.get_data_handle());
    for (std::int64_t row = 0; row < Tile::kRows; ++row) {
      bias.empty() ? std::fill_n(values + row * width, width, 0.0F)
                   : std::copy_n(&bias[first], width, values + row * width);
    }
    for (std::int64_t slice = 0; slice < slices(); ++slice) {
      tile(panel, slice).accumulate(left[slice], packed(panel, slice), sums);
    }
    for (std::int64_t row = 0; row < std::ssize(out) / shape.columns; ++row) {
      std::copy_n(values + row * width, width, &out[row * shape.columns + first]);
    }
  }
};

PackedMatrix::PackedMatrix(MatrixView right, Precision precision) {
  auto blocks = std::make_shared<Blocks>(
      MatrixView{nullptr, right.rows, right.columns}, precision,
      Matrix<dnnl::memory>(divide_up(right.columns, Tile::kMaxColumns), divide_up(right.rows, Tile::kMaxInner)));
  parallel_for(blocks->panels() * blocks->slices(), [&](std::int64_t index) {
    const std::int64_t panel = index % blocks->panels();
    const std::int64_t slice = index / blocks->panels();
    blocks->packed(panel, slice) =
        blocks->tile(panel, slice).pack_right(right, slice * Tile::kMaxInner, panel * Tile::kMaxColumns);
  });
  blocks_ = std::move(blocks);
}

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
  const std::int64_t shares = std::min(right.panels(), divide_up(kTasksPerThread * thread_count(), bands));
  parallel_for(bands * shares, [&](std::int64_t task) {
    const std::int64_t row = task / shares * Tile::kRows;
    std::vector<dnnl::memory> band(right.slices());
    for (std::int64_t slice = 0; slice < right.slices(); ++slice) {
      band[slice] = right.tile(0, slice).pack_left(left, row, slice * Tile::kMaxInner);
    }
    const Floats rows = out.subspan(row * columns, std::min(Tile::kRows, left.rows - row) * columns);
    for (std::int64_t panel = task % shares; panel < right.panels(); panel += shares) {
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
  return Tile(Tile::kMaxInner, Tile::kMaxColumns, precision).implementation();
}

}  // namespace interlock::kernels
