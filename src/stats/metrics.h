#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "base/labels.h"

namespace interlock {

// The measures are scikit-learn's with zero_division=0, over the cells whose truth is known.

struct LabelScore {
  std::size_t true_positives = 0;
  std::size_t false_positives = 0;
  std::size_t false_negatives = 0;
  std::size_t true_negatives = 0;

  double precision() const;
  double recall() const;
  double f1() const;
  // The reports that truly carry the label.
  std::size_t support() const { return true_positives + false_negatives; }
  // The reports that were coded for it, as yes or no.
  std::size_t known() const { return support() + false_positives + true_negatives; }
};

struct Scores {
  double micro_f1 = 0;
  double macro_f1 = 0;  // Leaves out a label that is unknown in every row.
  double hamming = 0;   // The share of known cells that are wrong.
  std::vector<LabelScore> labels;
};

// A prediction of `unknown` counts as no.
Scores score(const LabelMatrix& truth, const LabelMatrix& predicted);

// The chance that a positive of the label scores above a negative, with ties as half. Needs one of each.
std::optional<double> area_under_roc(const Matrix<float>& scores, const LabelMatrix& truth, std::size_t label);

// The mean of that over the labels that have one, or 0.5. A model that ignores its input gets 0.5 too.
double mean_auc(const Matrix<float>& scores, const LabelMatrix& truth);

}  // namespace interlock
