#include "logic/rules/circuit.h"

#include <unordered_map>

namespace interlock {
namespace {

class Reduction {
 public:
  Reduction(const Formula& formula, const LabelNames& names) : names_(names) {
    for_each_atom(formula, [this](const Formula& label) {
      const auto next = static_cast<Literal>(circuit_.inputs.size() + 1);
      if (inputs_.try_emplace(column(label), next).second) circuit_.inputs.push_back(column(label));
    });
    circuit_.output = reduce(formula);
  }

  Circuit take() { return std::move(circuit_); }

 private:
  std::size_t column(const Formula& label) const {
    if (const std::optional<std::size_t> found = names_.find(label.name)) return *found;
    throw std::invalid_argument("a formula's label is not among the names");
  }

  Literal all(std::vector<Literal> literals) {
    circuit_.gates.push_back(std::move(literals));
    return static_cast<Literal>(circuit_.inputs.size() + circuit_.gates.size());
  }

  Literal implies(Literal premise, Literal conclusion) { return -all({premise, -conclusion}); }

  Literal reduce(const Formula& formula) {
    std::vector<Literal> operands;
    operands.reserve(formula.operands.size());
    for (const Formula& operand : formula.operands) operands.push_back(reduce(operand));
    switch (formula.kind) {
      case Formula::Kind::falsity:
        return -all({});
      case Formula::Kind::truth:
      case Formula::Kind::conjunction:
        return all(std::move(operands));
      case Formula::Kind::atom:
        return inputs_.at(column(formula));
      case Formula::Kind::negation:
        return -operands[0];
      case Formula::Kind::disjunction:
        for (Literal& operand : operands) operand = -operand;
        return -all(std::move(operands));
      case Formula::Kind::implication:
        return implies(operands[0], operands[1]);
      case Formula::Kind::equivalence:
        return all({implies(operands[0], operands[1]), implies(operands[1], operands[0])});
      default:
        throw std::invalid_argument("not a Boolean formula");
    }
  }

  const LabelNames& names_;
  std::unordered_map<std::size_t, Literal> inputs_;  // By column.
  Circuit circuit_;
};

}  // namespace

Circuit to_circuit(const Formula& formula, const LabelNames& names) { return Reduction(formula, names).take(); }

bool holds(const Circuit& circuit, std::span<const Truth> labels) {
  thread_local std::vector<char> nodes;
  nodes.clear();
  const auto is_true = [](Literal literal) { return (nodes[node_of(literal)] != 0) == (literal > 0); };
  for (const std::size_t column : circuit.inputs) nodes.push_back(static_cast<char>(labels[column] == Truth::yes));
  for (const std::vector<Literal>& gate : circuit.gates)
    nodes.push_back(static_cast<char>(std::ranges::all_of(gate, is_true)));
  return is_true(circuit.output);
}

}  // namespace interlock
