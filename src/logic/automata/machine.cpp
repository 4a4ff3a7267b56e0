#include "logic/automata/machine.h"

namespace interlock {
namespace {

// The move that rejects for ever, if there is one. A minimal machine has no other that can never be made good.
std::optional<NodeId> dead_end(const Machine& machine) {
  for (State state = 0; state < machine.roots().size(); ++state) {
    const NodeId root = machine.roots()[state];
    if (Nodes::is_terminal(root) && machine.value(root) == move_to(state, false)) return root;
  }
  return std::nullopt;
}

// Runs both at once. `is_dead` tells a pair of nodes after which all is rejected, and `verdict` joins their verdicts.
Machine product(const Machine& left, const Machine& right, const CompileOptions& options, auto is_dead, auto verdict) {
  constexpr State kDead = PairMap::kAbsent;
  Exploration pairs(left.sizes(), options);
  DiagramBuilder& builder = pairs.builder();
  const auto dead = [&] { return builder.constant(move_to(pairs.state(kDead, kDead), false)); };
  Combination both(builder, left, right, [&](NodeId a, NodeId b) -> std::optional<NodeId> {
    if (is_dead(a, b)) return dead();
    if (!Nodes::is_terminal(a) || !Nodes::is_terminal(b)) return std::nullopt;
    const Terminal x = left.value(a);
    const Terminal y = right.value(b);
    return builder.constant(move_to(pairs.state(state_of(x), state_of(y)), verdict(accepts(x), accepts(y))));
  });
  pairs.state(0, 0);
  return std::move(pairs).run(
      [&](State a, State b) { return a == kDead ? dead() : both(left.roots()[a], right.roots()[b]); });
}

}  // namespace

void check_states(std::size_t states, std::size_t max_states) {
  constexpr std::size_t kMostThatFitInMoves = 500'000'000;
  const std::size_t limit = std::min(max_states, kMostThatFitInMoves);
  if (states > limit) throw OverBudget("gave up at the budget of {} automaton states", limit);
}

State Exploration::add(std::uint32_t first, std::uint32_t second) {
  const auto added = static_cast<State>(keys_.size());
  check_states(keys_.size() + 1, max_states_);
  keys_.emplace_back(first, second);
  numbers_.insert(first, second, added);
  return added;
}

Machine complement(Machine machine) {
  return std::move(machine).renamed([](Terminal move) { return move_to(state_of(move), !accepts(move)); });
}

Machine intersection(const Machine& left, const Machine& right, const CompileOptions& options) {
  const auto is_dead = [x = dead_end(left), y = dead_end(right)](NodeId a, NodeId b) { return a == x || b == y; };
  return product(left, right, options, is_dead, std::logical_and());
}

Machine agreement(const Machine& left, const Machine& right, const CompileOptions& options) {
  return product(left, right, options, [](NodeId /*a*/, NodeId /*b*/) { return false; }, std::equal_to());
}

}  // namespace interlock
