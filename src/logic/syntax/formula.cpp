#include "logic/syntax/formula.h"

#include <algorithm>

namespace interlock {

bool Formula::operator==(const Formula& other) const {
  return kind == other.kind && name == other.name && bounds == other.bounds && operands == other.operands;
}

Formula atom(std::string name) { return {.kind = Formula::Kind::atom, .name = std::move(name)}; }

Formula implication(Formula premise, Formula conclusion) {
  return binary(Formula::Kind::implication, std::move(premise), std::move(conclusion));
}

Formula unary(Formula::Kind kind, Formula operand) {
  Formula formula{.kind = kind};
  formula.operands.push_back(std::move(operand));
  return formula;
}

Formula binary(Formula::Kind kind, Formula left, Formula right) {
  Formula formula = unary(kind, std::move(left));
  formula.operands.push_back(std::move(right));
  return formula;
}

Formula chain(Formula::Kind kind, std::vector<Formula> operands) {
  if (operands.empty())
    return {.kind = kind == Formula::Kind::conjunction ? Formula::Kind::truth : Formula::Kind::falsity};
  if (operands.size() == 1) return std::move(operands.front());
  return {.kind = kind, .operands = std::move(operands)};
}

std::size_t size_of(const Formula& formula) {
  std::size_t size = 1;
  for (const Formula& operand : formula.operands) size += size_of(operand);
  return size;
}

bool has_operator(const Formula& formula, bool (*is_kind)(Formula::Kind)) {
  return is_kind(formula.kind) ||
         std::ranges::any_of(formula.operands, [&](const Formula& operand) { return has_operator(operand, is_kind); });
}

void for_each_atom(const Formula& formula, const std::function<void(const Formula&)>& visit) {
  if (formula.kind == Formula::Kind::atom) visit(formula);
  for (const Formula& operand : formula.operands) for_each_atom(operand, visit);
}

}  // namespace interlock
