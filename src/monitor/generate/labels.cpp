#include "monitor/generate/labels.h"

#include <algorithm>
#include <map>
#include <set>

#include "logic/automata/guards.h"
#include "monitor/joint_states.h"

namespace interlock {
namespace {

using Numbers = std::map<std::string, std::size_t>;

// The automaton over atoms, with the states of the joint one. Combinations of atoms that cannot occur may lead
// anywhere, or to one more state, the last.
Automaton renumbered(const Knowledge& knowledge) {
  const Automaton& plain = knowledge.over_atoms;
  const std::vector<std::optional<State>> joint_of = joint_states(knowledge, plain);
  const auto impossible = static_cast<State>(knowledge.automaton.states());
  const std::vector<State> plain_of = plain_states(knowledge, joint_of);

  DiagramBuilder over_atoms(plain.transitions().sizes());
  Mapping rename(over_atoms, plain.transitions(), [&](Terminal state) { return joint_of[state].value_or(impossible); });
  std::vector<NodeId> roots;
  roots.reserve(plain_of.size() + 1);
  for (const State state : plain_of) roots.push_back(rename(plain.transitions().roots()[state]));
  roots.push_back(over_atoms.constant(impossible));
  return {plain.variables(), over_atoms.freeze(roots), std::vector<bool>(roots.size())};
}

std::string print(const Formula& guard, const Numbers& numbers) {
  using Kind = Formula::Kind;
  if (guard.kind == Kind::atom) return fmt::format("p_{}", numbers.at(guard.name));
  if (guard.operands.empty()) return guard.kind == Kind::truth ? "True" : "False";
  std::string text = guard.kind == Kind::negation ? "~" : "";
  for (const Formula& operand : guard.operands) {
    if (&operand != &guard.operands.front()) text += guard.kind == Kind::conjunction ? " & " : " | ";
    text += operand.operands.size() > 1 ? "(" + print(operand, numbers) + ")" : print(operand, numbers);
  }
  return text;
}

}  // namespace

std::vector<std::vector<EdgeLabel>> label_edges(const Knowledge& knowledge) {
  Numbers numbers;
  for (const GroundPredicate& predicate : knowledge.predicates) numbers.emplace(predicate.name, numbers.size());
  const Automaton automaton = renumbered(knowledge);
  std::vector<std::vector<EdgeLabel>> labels(knowledge.automaton.states());
  for (State state = 0; state < labels.size(); ++state) {
    std::vector<State> successors = knowledge.automaton.successors(state);
    std::ranges::sort(successors);
    for (const Edge& edge : edges_from(automaton, state)) {
      if (!std::ranges::binary_search(successors, edge.to)) continue;
      std::set<std::size_t> named;
      for_each_atom(edge.guard, [&](const Formula& atom) { named.insert(numbers.at(atom.name)); });
      labels[state].push_back({edge.to, print(edge.guard, numbers), {named.begin(), named.end()}});
    }
  }
  return labels;
}

}  // namespace interlock
