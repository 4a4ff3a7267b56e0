#include "logic/syntax/formula.h"

namespace interlock {

bool Formula::operator==(const Formula& other) const {
  return kind == other.kind && name == other.name && bounds == other.bounds && operands == other.operands;
}

Formula atom(std::string name) { return {.kind = Formula::Kind::atom, .name = std::move(name)}; }

Formula implication(Formula premise, Formula conclusion) {
  Formula formula{.kind = Formula::Kind::implication};
  formula.operands.push_back(std::move(premise));
  formula.operands.push_back(std::move(conclusion));
  return formula;
}

void for_each_atom(const Formula& formula, const std::function<void(const Formula&)>& visit) {
  if (formula.kind == Formula::Kind::atom) visit(formula);
  for (const Formula& operand : formula.operands) for_each_atom(operand, visit);
}

}  // namespace interlock
