#pragma once

#include <bit>
#include <cstdint>

#include "base/labels.h"

namespace interlock {

// The reports of each frequent label, as bits, for counting how often labels meet.
struct ReportSets {
  static constexpr std::size_t kWordBits = 64;
  using Set = std::span<const std::uint64_t>;

  ReportSets(const LabelMatrix& labels, std::size_t min_support) {
    const std::vector<std::size_t> counts = count_by_label(labels, Truth::yes);
    for (std::size_t column = 0; column < counts.size(); ++column) {
      if (counts[column] >= min_support) frequent.push_back(column);
    }
    known = yes = {frequent.size(), (labels.rows() + kWordBits - 1) / kWordBits};
    for (std::size_t row = 0; row < labels.rows(); ++row) {
      for (std::size_t i = 0; i < frequent.size(); ++i) {
        const Truth truth = labels(row, frequent[i]);
        yes(i, row / kWordBits) |= std::uint64_t{truth == Truth::yes} << row % kWordBits;
        known(i, row / kWordBits) |= std::uint64_t{truth != Truth::unknown} << row % kWordBits;
      }
    }
  }

  std::vector<std::size_t> frequent;  // The column of each row of the two below.
  Matrix<std::uint64_t> yes;
  Matrix<std::uint64_t> known;
};

// The number of reports that are in all of the sets.
std::size_t overlap(ReportSets::Set first, auto... others) {
  std::size_t count = 0;
  for (std::size_t i = 0; i < first.size(); ++i) count += std::popcount((first[i] & ... & others[i]));
  return count;
}

inline double ratio(std::size_t a, std::size_t b) { return static_cast<double>(a) / static_cast<double>(b); }

}  // namespace interlock
