#pragma once

#include "logic/diagram/pass.h"
#include "logic/rules/groups.h"

namespace interlock {

// The exact probability of each label, given independent log odds and the rules: Decoder with a sum in place of its
// maximum. Breaking a rule multiplies the probability of a set of labels by exp(-cost).
class LabelMarginals {
 public:
  // `costs` are as for a Decoder, which must accept them. Throws OverBudget if linked rules need more nodes.
  LabelMarginals(const Rules& rules, const LabelNames& names, std::span<const double> costs,
                 std::size_t max_nodes = 100'000);

  // All are [reports, labels].
  Matrix<double> operator()(const Matrix<double>& logits) const;
  // A loss's slopes in the logits, from those in the marginals.
  Matrix<double> back(const Matrix<double>& logits, const Matrix<double>& slopes) const;

 private:
  struct Part {
    std::vector<GroupDiagram::Meaning> variables;
    Pass pass;
  };

  template <class Number>
  void condition(const auto& weights_of, std::size_t rows, const auto& take) const;

  std::vector<double> costs_;
  std::vector<Part> parts_;
};

}  // namespace interlock
