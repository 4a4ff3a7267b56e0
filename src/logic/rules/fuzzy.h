#pragma once

#include <vector>

#include "base/labels.h"
#include "logic/rules/circuit.h"
#include "logic/rules/rules.h"

namespace interlock {

// NASP-T's equation 4 without beta: the mean, over soft rules and reports, of weight * (1 - truth value) in
// Lukasiewicz logic. For a -> b that is weight * max(0, p_a - p_b). Hard rules take no part.
class FuzzyLoss {
 public:
  // Throws an InputError if a rule has a label that `names` lacks.
  FuzzyLoss(const Rules& rules, const LabelNames& names);

  // All three are [reports, labels]. Overwrites `gradient` with the derivative by each probability.
  // A rule adds nothing for a report in which `truth` has one of its labels as unknown. That report still counts
  // in the mean, so a batch's loss is the mean of its reports' losses. `counts` can leave out more.
  double operator()(const Matrix<float>& probabilities, const LabelMatrix& truth, Matrix<float>& gradient,
                    const std::function<bool(std::size_t row, std::size_t soft_rule)>& counts = {}) const;

 private:
  struct Term {
    Circuit circuit;
    double weight;
  };

  std::size_t labels_;
  std::vector<Term> terms_;
};

}  // namespace interlock
