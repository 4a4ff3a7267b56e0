#pragma once

#include <string>
#include <vector>

#include "base/labels.h"

namespace interlock {

// The share of a label's reports that a model must find, with 95% confidence.
struct RecallGoal {
  std::size_t label = 0;
  double recall = 0;
  std::size_t misses = 0;  // How many validation examples may fall below the threshold.
  // On the validation reports, once the model is trained.
  double flagged = 0;
  double precision = 0;
};

// From texts such as "Fire=0.95". Throws an InputError if the validation labels have too few examples for one.
std::vector<RecallGoal> plan_recall(const std::vector<std::string>& goals, const LabelNames& names,
                                    const LabelMatrix& truth);

// The highest threshold that meets the goal.
float recall_threshold(const RecallGoal& goal, const Matrix<float>& scores, const LabelMatrix& truth);

}  // namespace interlock
