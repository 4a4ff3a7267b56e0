#pragma once

#include <cstddef>
#include <vector>

#include "base/labels.h"

namespace interlock {

// What saying yes from `score` upwards would find.
struct Cut {
  float score = 0;
  std::size_t true_positives = 0;
  std::size_t false_positives = 0;
};

// A cut at each distinct score of the known cells, highest first. So the last one counts every positive and negative.
using Ranking = std::vector<Cut>;

// Both matrices are [reports, labels]. A score that is not a number is a Failure.
Ranking rank_label(const Matrix<float>& scores, const LabelMatrix& truth, std::size_t label);
Ranking rank_all_labels(const Matrix<float>& scores, const LabelMatrix& truth);

}  // namespace interlock
