#pragma once

#include <map>
#include <oneapi/dnnl/dnnl.hpp>

#include "neural/kernels/matmul.h"

namespace interlock::kernels {

// oneDNN's kernels for sums[kRows, columns] = left[kRows, inner] x right[inner, columns], on one thread.
class Tile {
 public:
  static constexpr std::int64_t kRows = 96;
  static constexpr std::int64_t kMaxColumns = 192;
  // In float32, oneDNN nears the processor's peak only while a strip of the right factor stays in the first cache.
  static constexpr std::int64_t max_inner(Precision precision) {
    return precision == Precision::int8 ? 1536 : precision == Precision::bf16 ? 384 : 128;
  }

  // The calling thread's tile for the block of `right` that starts at the given place.
  static Tile& at(const MatrixView& right, std::int64_t row, std::int64_t column, Precision precision);

  Tile(std::int64_t inner, std::int64_t columns, Precision precision);

  // Each copies the block that starts at the given place, padded with zeros past the matrix's edges.
  // The left one is row-major. In int8 it is unsigned and the right one signed, and neither is scaled here.
  void pack_left(const MatrixView& left, std::int64_t row, std::int64_t column, std::byte* packed);
  void pack_right(const MatrixView& right, std::int64_t row, std::int64_t column, std::byte* packed);

  // sums = left x right, or sums += left x right. Rows from `rows` on
  // may be left out.
  void multiply(const std::byte* left, const std::byte* right, float* sums, std::int64_t rows, bool adds);

  std::size_t left_bytes() const { return plan_.src_desc().get_size(); }
  std::size_t right_bytes() const { return plan_.weights_desc().get_size(); }
  std::int64_t inner() const { return left_.columns; }
  std::int64_t columns() const { return columns_; }
  const char* implementation() const { return plan_.impl_info_str(); }

 private:
  struct Source {
    dnnl::memory view;
    dnnl::reorder reorder;
  };

  // One factor's layout, and how to fill it from sources with given strides.
  struct Factor {
    explicit Factor(const dnnl::memory::desc& layout);

    std::int64_t rows;
    std::int64_t columns;
    dnnl::memory view;
    std::map<std::pair<std::int64_t, std::int64_t>, Source> sources;
  };

  struct Product {
    dnnl::matmul kernel;
    dnnl::memory scratchpad;
    dnnl::memory left;
    dnnl::memory sums;
  };

  void pack(Factor& factor, const MatrixView& matrix, std::int64_t row, std::int64_t column, std::byte* packed);
  void execute(const dnnl::primitive& kernel, std::initializer_list<dnnl_exec_arg_t> arguments);

  std::int64_t columns_;
  Precision precision_;
  dnnl::stream stream_;
  dnnl::matmul::primitive_desc plan_;
  std::map<std::pair<std::int64_t, bool>, Product> products_;  // By rows, and whether it adds.
  Factor left_;
  Factor right_;
};

}  // namespace interlock::kernels
