#include "neural/kernels/tile.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "base/parallel.h"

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

Layout right_layout(std::int64_t inner, std::int64_t columns, Precision precision) {
  return {{inner, columns},
          precision == Precision::int8   ? Type::s8
          : precision == Precision::bf16 ? Type::bf16
                                         : Type::f32,
          Tag::any};
}

dnnl::matmul::primitive_desc plan(std::int64_t rows, const Layout& right, bool adds) {
  dnnl::post_ops then;
  if (adds) then.append_sum();
  dnnl::primitive_attr attributes;
  attributes.set_post_ops(then);
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  const Type left = right.get_data_type() == Type::s8 ? Type::u8 : right.get_data_type();
  return {engine(), Layout({rows, right.get_dims()[0]}, left, Tag::ab), right,
          Layout({rows, right.get_dims()[1]}, Type::f32, Tag::ab), attributes};
}

// Points `view` at `data`, as an argument of a kernel.
dnnl_exec_arg_t argument(int role, const dnnl::memory& view, const void* data) {
  view.set_data_handle(const_cast<void*>(data));
  return {role, view.get()};
}

}  // namespace

Tile& Tile::at(const MatrixView& right, std::int64_t row, std::int64_t column, Precision precision) {
  thread_local std::map<std::tuple<std::int64_t, std::int64_t, Precision>, Tile> tiles;
  const std::int64_t inner = std::min(max_inner(precision), round_up(right.rows - row, kInnerStep));
  const std::int64_t columns = std::min(kMaxColumns, right.columns - column);
  const OneThread plan_for_one;
  return tiles.try_emplace({inner, columns, precision}, inner, columns, precision).first->second;
}

Tile::Factor::Factor(const Layout& layout)
    : rows(layout.get_dims()[0]), columns(layout.get_dims()[1]), view(layout, engine(), nullptr) {}

Tile::Tile(std::int64_t inner, std::int64_t columns, Precision precision)
    : columns_(columns),
      precision_(precision),
      stream_(engine()),
      plan_(plan(kRows, right_layout(inner, columns, precision), /*adds=*/true)),
      left_(plan_.src_desc()),
      right_(plan_.weights_desc()) {}

void Tile::pack_left(const MatrixView& left, std::int64_t row, std::int64_t column, std::byte* packed) {
  pack(left_, left, row, column, packed);
}

void Tile::pack_right(const MatrixView& right, std::int64_t row, std::int64_t column, std::byte* packed) {
  pack(right_, right, row, column, packed);
}

void Tile::pack(Factor& factor, const MatrixView& matrix, std::int64_t row, std::int64_t column, std::byte* packed) {
  // A "line" is a row or a column, whichever lies contiguous in the matrix.
  const auto by_lines = [&](std::int64_t down, std::int64_t across) {
    return matrix.column_major ? std::pair(across, down) : std::pair(down, across);
  };
  const auto [lines, length] = by_lines(factor.rows, factor.columns);
  const auto [lines_left, length_left] = by_lines(matrix.rows - row, matrix.columns - column);
  const auto [first_line, offset] = by_lines(row, column);
  std::int64_t stride = by_lines(matrix.rows, matrix.columns).second;
  const float* start = matrix.data + first_line * stride + offset;

  std::vector<float> padded;
  if (lines_left < lines || length_left < length) {
    padded.resize(lines * length);
    for (std::int64_t line = 0; line < std::min(lines, lines_left); ++line) {
      std::copy_n(start + line * stride, std::min(length, length_left), &padded[line * length]);
    }
    start = padded.data();
    stride = length;
  }

  const auto strides = by_lines(stride, 1);
  Source& source = factor.sources[strides];
  if (!source.reorder) {
    const Layout layout({factor.rows, factor.columns}, Type::f32, dnnl::memory::dims{strides.first, strides.second});
    source.view = dnnl::memory(layout, engine(), nullptr);
    source.reorder = dnnl::reorder(source.view, factor.view);
  }
  execute(source.reorder, {argument(DNNL_ARG_FROM, source.view, start), argument(DNNL_ARG_TO, factor.view, packed)});
}

void Tile::multiply(const std::byte* left, const std::byte* right, float* sums, std::int64_t rows, bool adds) {
  // Only whole numbers are sure to add up alike in a kernel of another shape.
  rows = precision_ == Precision::int8 ? round_up(rows, kRows / 3) : kRows;
  Product& product = products_[{rows, adds}];
  if (!product.kernel) {
    const dnnl::matmul::primitive_desc own = plan(rows, plan_.weights_desc(), adds);
    product = {dnnl::matmul(own),
               {own.scratchpad_desc(), engine()},
               {own.src_desc(), engine(), nullptr},
               {own.dst_desc(), engine(), nullptr}};
  }
  execute(product.kernel, {argument(DNNL_ARG_SRC, product.left, left),
                           argument(DNNL_ARG_WEIGHTS, right_.view, right),
                           argument(DNNL_ARG_DST, product.sums, sums),
                           {DNNL_ARG_SCRATCHPAD, product.scratchpad.get(true)}});
}

// Through the C interface, since the C++ one builds a hash map for every call.
void Tile::execute(const dnnl::primitive& kernel, std::initializer_list<dnnl_exec_arg_t> arguments) {
  dnnl::error::wrap_c_api(
      dnnl_primitive_execute(kernel.get(), stream_.get(), static_cast<int>(arguments.size()), arguments.begin()),
      "oneDNN could not run a kernel");
}

}  // namespace interlock::kernels
