#include "logic/diagram/formulas.h"

#include <ranges>

namespace interlock {

NodeId condition_of(const Formula& formula, DiagramBuilder& builder,
                    const std::function<NodeId(const Formula&)>& leaf) {
  using enum Formula::Kind;
  const auto of = [&](const Formula& operand) { return condition_of(operand, builder, leaf); };
  switch (formula.kind) {
    case falsity:
      return Nodes::kFalse;
    case truth:
      return Nodes::kTrue;
    case negation:
      return builder.negation(of(formula.operands[0]));
    case implication:
    case equivalence: {
      const NodeId left = of(formula.operands[0]);
      const NodeId right = of(formula.operands[1]);
      return builder.if_then_else(left, right, formula.kind == implication ? Nodes::kTrue : builder.negation(right));
    }
    case conjunction:
    case disjunction: {
      NodeId all = formula.kind == conjunction ? Nodes::kTrue : Nodes::kFalse;
      for (const Formula& operand : formula.operands | std::views::reverse) {
        const NodeId one = of(operand);
        all = formula.kind == conjunction ? builder.conjunction(one, all) : builder.disjunction(one, all);
      }
      return all;
    }
    default:
      return leaf(formula);
  }
}

}  // namespace interlock
