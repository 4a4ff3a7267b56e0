#pragma once

#include <cstdint>

#include "base/matrix.h"
#include "store/weights/safetensors.h"

// Plain matrices in a safetensors file, without libtorch.
namespace interlock {

// Of values that must outlive it.
TensorView view_of(std::span<const float> values, std::size_t rows);
TensorView view_of(std::span<const std::uint32_t> values, std::size_t rows);

// The named matrix of `file`, which was read from `path`. Throws an InputError if it is missing, has another type or
// number of columns, or holds a number that is not finite.
template <class T>
Matrix<T> read_matrix(const TensorFile& file, const Path& path, const std::string& name, std::size_t columns);

}  // namespace interlock
