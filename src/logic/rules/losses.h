#pragma once

#include <functional>
#include <string_view>

#include "logic/rules/rules.h"

namespace interlock {

// As FuzzyLoss::operator(). One must not be called from two threads at once.
using RuleLoss =
    std::function<double(const Matrix<float>& probabilities, const LabelMatrix& truth, Matrix<float>& gradient)>;

// A mean over rules and reports, in which a hard rule has the weight 1:
//   fuzzy     the paper's FuzzyLoss.
//   semantic  minus the log of the exact probability that the rule holds. Linked hard rules are taken together.
//   solver    the fuzzy loss, only where clingo finds that the likelier value of each label breaks the rule.
RuleLoss make_rule_loss(std::string_view kind, const Rules& rules, const LabelNames& names);

}  // namespace interlock
