#pragma once

#include <map>
#include <oneapi/dnnl/dnnl.hpp>
#include <vector>

#include "neural/kernels/matmul.h"

namespace interlock::kernels {

// oneDNN's kernels for sums[kRows, columns] += left[kRows, inner] x right[inner, columns], on one thread.
class Tile {
 public:
  static constexpr std::int64_t kRows = 96;
  static constexpr std::int64_t kMaxInner = 384;
  static constexpr std::int64_t kMaxColumns = 192;

  // The calling thread's tile for the block of `right` that starts at the given place.
  static Tile& at(const MatrixView& right, std::int64_t row, std::int64_t column, Precision precision);

  Tile(std::int64_t inner, std::int64_t columns, Precision precision);

  // Copies of the block that starts at the given place, padded with zeros past the matrix's edges.
  dnnl::memory pack_left(const MatrixView& left, std::int64_t row, std::int64_t column);
  dnnl::memory pack_right(const MatrixView& right, std::int64_t row, std::int64_t column);

  void accumulate(const dnnl::memory& left, const dnnl::memory& right, const dnnl::memory& sums);
  dnnl::memory allocate_sums() const;

  std::int64_t columns() const { return columns_; }
  const char* implementation() const { return plan_.impl_info_str(); }

 private:
  // How to fill one factor from a source with given strides.
  struct Packer {
    dnnl::memory::desc layout;
    std::map<dnnl::memory::dims, std::pair<dnnl::memory, dnnl::reorder>> by_strides;
  };

  dnnl::memory pack(Packer& packer, const MatrixView& source, std::int64_t row, std::int64_t column);

  std::int64_t columns_;
  dnnl::stream stream_;
  dnnl::matmul::primitive_desc plan_;
  dnnl::matmul product_;
  dnnl::memory scratchpad_;
  Packer left_;
  Packer right_;
};

}  // namespace interlock::kernels
