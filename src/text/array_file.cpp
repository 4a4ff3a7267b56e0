#include "text/array_file.h"

#include <cmath>
#include <utility>

#include "base/error.h"

namespace interlock {
namespace {

template <class T>
constexpr const char* kType = std::is_same_v<T, float> ? "F32" : "U32";

template <class T>
TensorView view(std::span<const T> values, std::size_t rows) {
  const std::size_t columns = rows == 0 ? 1 : values.size() / rows;
  return {kType<T>, {static_cast<std::int64_t>(rows), static_cast<std::int64_t>(columns)}, std::as_bytes(values)};
}

}  // namespace

TensorView view_of(std::span<const float> values, std::size_t rows) { return view(values, rows); }
TensorView view_of(std::span<const std::uint32_t> values, std::size_t rows) { return view(values, rows); }

template <class T>
Matrix<T> read_matrix(const TensorFile& file, const Path& path, const std::string& name, std::size_t columns) {
  const auto found = file.tensors.find(name);
  if (found == file.tensors.end() || found->second.dtype != kType<T> || found->second.shape.size() != 2 ||
      std::cmp_not_equal(found->second.shape[1], columns)) {
    throw InputError(Location{path}, "it has no matrix {} of {} with {} columns", name, kType<T>, columns);
  }
  Matrix<T> matrix(found->second.shape[0], columns);
  std::ranges::copy(found->second.bytes, std::as_writable_bytes(matrix.values()).begin());
  if (!std::ranges::all_of(matrix.values(), [](T value) { return std::isfinite(value); })) {
    throw InputError(Location{path}, "{} holds a number that is not finite", name);
  }
  return matrix;
}

template Matrix<float> read_matrix(const TensorFile&, const Path&, const std::string&, std::size_t);
template Matrix<std::uint32_t> read_matrix(const TensorFile&, const Path&, const std::string&, std::size_t);

}  // namespace interlock
