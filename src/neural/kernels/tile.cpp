#include "neural/kernels/tile.h"

#include <algorithm>
#include <tuple>

#include "neural/kernels/parallel.h"

namespace interlock::kernels {
namespace {

using Layout = dnnl::memory::desc;
using Tag = dnnl::memory::format_tag;
using Type = dnnl::memory::data_type;

// A weight's gradient sums over tokens, whose number is new in every batch. Rounding it keeps the shapes few.
constexpr std::int64_t kInnerStep = 32;

const dnnl::engine& engine() {
  static const dnnl::engine cpu(dnnl::engine::kind::cpu, 0);
  return cpu;
}

dnnl::matmul::primitive_desc plan(std::int64_t inner, std::int64_t columns, Precision precision) {
  const Type factor = precision == Precision::bf16 ? Type::bf16 : Type::f32;
  dnnl::post_ops add_to_sums;
  add_to_sums.append_sum();
  dnnl::primitive_attr attributes;
  attributes.set_post_ops(add_to_sums);
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  return {engine(), Layout({Tile::kRows, inner}, factor, Tag::ab), Layout({inner, columns}, factor, Tag::any),
          Layout({Tile::kRows, columns}, Type::f32, Tag::ab), attributes};
}

}  // namespace

Tile& Tile::at(const MatrixView& right, std::int64_t row, std::int64_t column, Precision precision) {
  thread_local std::map<std::tuple<std::int64_t, std::int64_t, Precision>, Tile> tiles;
  const std::int64_t inner = std::min(kMaxInner, round_up(right.rows - row, kInnerStep));
  const std::int64_t columns = std::min(kMaxColumns, right.columns - column);
  return tiles.try_emplace({inner, columns, precision}, inner, columns, precision).first->second;
}

Tile::Tile(std::int64_t inner, std::int64_t columns, Precision precision)
    : columns_(columns),
      stream_(engine()),
      plan_(plan(inner, columns, precision)),
      product_(plan_),
      scratchpad_(plan_.scratchpad_desc(), engine()),
      left_{plan_.src_desc()},
      right_{plan_.weights_desc()} {}

dnnl::memory Tile::pack_left(const MatrixView& left, std::int64_t row, std::int64_t column) {
  return pack(left_, left, row, column);
}

dnnl::memory Tile::pack_right(const MatrixView& right, std::int64_t row, std::int64_t column) {
  return pack(right_, right, row, column);
}

dnnl::memory Tile::pack(Packer& packer, const MatrixView& source, std::int64_t row, std::int64_t column) {
  // A "line" is a row or a column, whichever lies contiguous in the source.
  const auto by_lines = [&](std::int64_t rows, std::int64_t columns) {
    return source.column_major ? std::pair(columns, rows) : std::pair(rows, columns);
  };
  const dnnl::memory::dims shape = packer.layout.get_dims();
  const auto [lines, length] = by_lines(shape[0], shape[1]);
  const auto [lines_left, length_left] = by_lines(source.rows - row, source.columns - column);
  const auto [first_line, offset] = by_lines(row, column);
  std::int64_t stride = by_lines(source.rows, source.columns).second;
  const float* start = source.data + first_line * stride + offset;

  std::vector<float> padded;
  if (lines_left < lines || length_left < length) {
    padded.resize(lines * length);
    for (std::int64_t line = 0; line < std::min(lines, lines_left); ++line) {
      std::copy_n(start + line * stride, std::min(length, length_left), &padded[line * length]);
    }
    start = padded.data();
    stride = length;
  }

  dnnl::memory packed(packer.layout, engine());
  const auto [row_stride, column_stride] = by_lines(stride, 1);
  const dnnl::memory::dims strides{row_stride, column_stride};
  auto& [view, reorder] = packer.by_strides[strides];
  if (!reorder) {
    view = dnnl::memory(Layout(shape, Type::f32, strides), engine(), nullptr);
    reorder = dnnl::reorder(view, packed);
  }
  view.set_data_handle(const_cast<float*>(start));
  reorder.execute(stream_, view, packed);
  return packed;
}

void Tile::accumulate(const dnnl::memory& left, const dnnl::memory& right, const dnnl::memory& sums) {
  product_.execute(
      stream_,
      {{DNNL_ARG_SRC, left}, {DNNL_ARG_WEIGHTS, right}, {DNNL_ARG_DST, sums}, {DNNL_ARG_SCRATCHPAD, scratchpad_}});
}

dnnl::memory Tile::allocate_sums() const { return {plan_.dst_desc(), engine()}; }

}  // namespace interlock::kernels
