#include "monitor/generate/labels.h"

#include <algorithm>
#include <map>
#include <set>

#include "logic/automata/guards.h"

namespace interlock {
namespace {

using Numbers = std::map<std::string, std::size_t>;

// The automaton over atoms, with the states of the joint one. Combinations of atoms that cannot occur may lead
// anywhere, or to one more state, the last.
Automaton renumbered(const Knowledge& knowledge, const Numbers& numbers) {
  const Automaton& joint = knowledge.automaton;
  const Automaton& plain = knowledge.over_atoms;
  DiagramBuilder builder(joint.transitions().sizes());
  const std::vector<NodeId> truths = builder.import(knowledge.truths);
  std::vector<NodeId> atoms;
  for (const Variable& atom : plain.variables()) atoms.push_back(truths[numbers.at(atom.name)]);
  const std::vector<NodeId> plain_steps = builder.compose(plain.transitions(), atoms);
  const std::vector<NodeId> joint_steps = builder.import(joint.transitions());

  // Run the two side by side. Joint states are numbered breadth first, so each is met before its turn.
  const auto impossible = static_cast<State>(joint.states());
  std::vector<Terminal> joint_of(plain.states(), impossible);
  std::vector<Terminal> plain_of(joint.states(), -1);
  joint_of[Automaton::kInitial] = plain_of[Automaton::kInitial] = Automaton::kInitial;
  for (State state = 0; state < joint.states(); ++state) {
    builder.apply(plain_steps.at(plain_of[state]), joint_steps[state], [&](Terminal next_plain, Terminal next_joint) {
      joint_of[next_plain] = next_joint;
      if (plain_of[next_joint] < 0) plain_of[next_joint] = next_plain;
      return 0;
    });
  }

  DiagramBuilder over_atoms(plain.transitions().sizes());
  Mapping rename(over_atoms, plain.transitions(), [&](Terminal state) { return joint_of[state]; });
  std::vector<NodeId> roots;
  roots.reserve(plain_of.size() + 1);
  for (const Terminal state : plain_of) roots.push_back(rename(plain.transitions().roots()[state]));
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
  const Automaton automaton = renumbered(knowledge, numbers);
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
