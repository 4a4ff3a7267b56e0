#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/labels.h"

namespace interlock {

// Divides the rows into one sorted part for each share, so that the parts' sizes and every label's positives follow
// the shares: the iterative stratification of Sechidis, Tsoumakas and Vlahavas (2011).
//
// `groups` has a value for each row, and rows with the same value stay together. Shares are relative, and a share of
// 0 gives an empty part. Part 0 is for training: while it has room, it gets each label's first positive.
std::vector<std::vector<std::size_t>> stratified_split(const LabelMatrix& labels, std::span<const std::uint64_t> groups,
                                                       std::span<const double> shares, std::uint64_t seed);

}  // namespace interlock
