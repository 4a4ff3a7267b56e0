// Apart from labels.cpp, since the `cuda` preset needs this and has no Unicode library.
#include "base/labels.h"

namespace interlock {

std::vector<std::size_t> count_by_label(const LabelMatrix& labels, Truth value) {
  std::vector<std::size_t> counts(labels.columns());
  for (std::size_t row = 0; row < labels.rows(); ++row) {
    for (std::size_t column = 0; column < labels.columns(); ++column) counts[column] += labels(row, column) == value;
  }
  return counts;
}

}  // namespace interlock
