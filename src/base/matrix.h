#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <vector>

namespace interlock {

// A dense row-major table of values, usually [reports, labels].
template <class T>
class Matrix {
 public:
  Matrix() = default;
  Matrix(std::size_t rows, std::size_t columns, T value = T{})
      : rows_(rows), columns_(columns), values_(rows * columns, value) {}

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }

  T& operator()(std::size_t row, std::size_t column) { return values_[row * columns_ + column]; }
  const T& operator()(std::size_t row, std::size_t column) const { return values_[row * columns_ + column]; }

  std::span<T> row(std::size_t index) { return {values_.data() + index * columns_, columns_}; }
  std::span<const T> row(std::size_t index) const { return {values_.data() + index * columns_, columns_}; }

  std::span<T> values() { return values_; }
  std::span<const T> values() const { return values_; }

  // `values` must not be a row of this matrix.
  void append(std::span<const T> values) {
    if (values.size() != columns_) throw std::invalid_argument("a row's length differs from the matrix's width");
    values_.insert(values_.end(), values.begin(), values.end());
    ++rows_;
  }

  // The given rows, in the given order.
  Matrix select(std::span<const std::size_t> indices) const {
    Matrix selected(indices.size(), columns_);
    for (std::size_t i = 0; i < indices.size(); ++i) std::ranges::copy(row(indices[i]), selected.row(i).begin());
    return selected;
  }

  bool operator==(const Matrix&) const = default;

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<T> values_;
};

// The given items, in the given order.
template <class T>
std::vector<T> select(const std::vector<T>& items, std::span<const std::size_t> indices) {
  std::vector<T> selected;
  selected.reserve(indices.size());
  for (const std::size_t index : indices) selected.push_back(items[index]);
  return selected;
}

}  // namespace interlock
