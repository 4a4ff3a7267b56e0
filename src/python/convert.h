#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <string>
#include <string_view>

#include "base/labels.h"

// What both modules pass to and from Python. All of it needs the GIL.
namespace interlock::python {

namespace nb = nanobind;

template <class T>
using ArrayIn = nb::ndarray<const T, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
template <class T>
using ArrayOut = nb::ndarray<nb::numpy, T, nb::ndim<2>>;
using JsonDict = nb::typed<nb::dict, nb::str, nb::any>;

// Takes the values over, without a copy. `T` is `Stored` or has its layout.
template <class T, class Stored>
ArrayOut<T> to_array(Matrix<Stored> matrix) {
  static_assert(sizeof(T) == sizeof(Stored));
  auto* kept = new Matrix<Stored>(std::move(matrix));
  const nb::capsule owner(kept, [](void* own) noexcept { delete static_cast<Matrix<Stored>*>(own); });
  return {kept->values().data(), {kept->rows(), kept->columns()}, owner};
}

// The cells are numbered as Truth is.
LabelMatrix to_labels(const ArrayIn<std::uint8_t>& cells, const LabelNames& names);

// Of the text of a JSON object.
JsonDict to_dict(std::string_view json);

// Takes dicts, strings, numbers, truth values and None. NaN is null, and anything else is its `str`.
void append_json(std::string& text, nb::handle value);

// Makes the library's exceptions those of interlock.errors.
void translate_errors();

// What `work` gives. Other Python threads run meanwhile.
auto without_gil(const auto& work) {
  const nb::gil_scoped_release released;
  return work();
}

}  // namespace interlock::python
