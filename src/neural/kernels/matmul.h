#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "neural/kernels/types.h"

namespace interlock::kernels {

// A dense matrix that something else owns.
struct MatrixView {
  const float* data;
  std::int64_t rows;
  std::int64_t columns;
  bool column_major = false;

  MatrixView transposed() const { return {data, columns, rows, !column_major}; }
};

// The right factor of a product, copied into the layout and precision that the processor multiplies fastest.
//
// Every product is cut into tiles of a few fixed shapes, and one thread computes a tile. So oneDNN compiles only a
// few kernels, and a row's result is the same to the last bit whatever its neighbours and the number of threads.
class PackedMatrix {
 public:
  PackedMatrix(MatrixView right, Precision precision);

  // out = then(left x this + bias). `out` is row-major; `bias` has a value for each column, or none.
  // In int8, `left` is row-major too, and this was made from a column-major matrix.
  void multiply(MatrixView left, ConstFloats bias, Floats out, std::optional<Activation> then = {}) const;

 private:
  struct Blocks;
  std::shared_ptr<const Blocks> blocks_;
};

// Whether the processor has instructions that multiply bf16 faster than float32.
bool has_fast_bf16();

// oneDNN's name for the code that multiplies a tile, such as "brg_matmul:avx2".
std::string matmul_implementation(Precision precision);

}  // namespace interlock::kernels
