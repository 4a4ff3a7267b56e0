#include "monitor/joint_states.h"

#include <algorithm>
#include <stdexcept>

#include "base/matrix.h"

namespace interlock {

std::vector<std::optional<State>> joint_states(const Knowledge& knowledge, const Automaton& plain) {
  const Automaton& joint = knowledge.automaton;
  DiagramBuilder builder(joint.transitions().sizes());
  const std::vector<NodeId> atoms = select(builder.import(knowledge.truths), predicates_of(knowledge, plain));
  const std::vector<NodeId> plain_steps = builder.compose(plain.transitions(), atoms);
  const std::vector<NodeId> joint_steps = builder.import(joint.transitions());

  std::vector<std::optional<State>> joint_of(plain.states());
  joint_of[Automaton::kInitial] = Automaton::kInitial;
  std::vector<std::pair<State, State>> waiting{{Automaton::kInitial, Automaton::kInitial}};
  while (!waiting.empty()) {
    const auto [from_plain, from_joint] = waiting.back();
    waiting.pop_back();
    builder.apply(plain_steps[from_plain], joint_steps[from_joint], [&](Terminal to_plain, Terminal to_joint) {
      if (!joint_of[to_plain]) {
        joint_of[to_plain] = to_joint;
        waiting.emplace_back(to_plain, to_joint);
      }
      if (joint_of[to_plain] != to_joint || plain.accepting(to_plain) != joint.accepting(to_joint)) {
        throw std::domain_error("the automata accept different traces");
      }
      return 0;
    });
  }
  return joint_of;
}

std::vector<State> plain_states(const Knowledge& knowledge, const std::vector<std::optional<State>>& joint_of) {
  std::vector<State> plain_of(knowledge.automaton.states());
  for (auto state = static_cast<State>(joint_of.size()); state-- > 0;) {
    if (const std::optional<State> joint = joint_of[state]) plain_of[*joint] = state;
  }
  return plain_of;
}

std::vector<std::size_t> predicates_of(const Knowledge& knowledge, const Automaton& plain) {
  const std::vector<GroundPredicate>& predicates = knowledge.predicates;
  std::vector<std::size_t> places;
  for (const Variable& atom : plain.variables()) {
    places.push_back(std::ranges::find(predicates, atom.name, &GroundPredicate::name) - predicates.begin());
  }
  return places;
}

}  // namespace interlock
