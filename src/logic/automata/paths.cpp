#include "logic/automata/paths.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "logic/diagram/pair_map.h"

namespace interlock {
namespace {

struct Search {
  std::vector<State> before;
  std::optional<std::pair<State, State>> last_step;
};

// Breadth first, until a step leads to a state that `is_goal`. It visits each node once, whichever states share it.
Search search(const Automaton& automaton, auto&& is_goal) {
  const Diagram& diagram = automaton.transitions();
  Search result{std::vector<State>(automaton.states())};
  std::iota(result.before.begin(), result.before.end(), 0);
  std::vector<bool> seen(diagram.slots());
  std::vector<State> queue{Automaton::kInitial};
  const auto visit = [&](const auto& self, NodeId node, State from) -> void {
    if (result.last_step) return;
    if (Nodes::is_terminal(node)) {
      const auto to = static_cast<State>(diagram.value(node));
      if (is_goal(to)) result.last_step = {from, to};
      if (to == Automaton::kInitial || result.before[to] != to) return;
      result.before[to] = from;
      queue.push_back(to);
    } else if (!seen[Nodes::slot(node)]) {
      seen[Nodes::slot(node)] = true;
      for (const NodeId child : diagram.children(node)) self(self, child, from);
    }
  };
  for (std::size_t i = 0; i < queue.size() && !result.last_step; ++i) visit(visit, diagram.roots()[queue[i]], queue[i]);
  return result;
}

}  // namespace

std::optional<Trace> shortest_trace(const Automaton& automaton, bool accepted) {
  const Search found = search(automaton, [&](State state) { return automaton.accepting(state) == accepted; });
  if (!found.last_step) return std::nullopt;
  const auto [from, to] = *found.last_step;
  Trace trace{step_between(automaton, from, to)};
  for (State state = from; state != Automaton::kInitial; state = found.before[state]) {
    trace.push_back(step_between(automaton, found.before[state], state));
  }
  std::ranges::reverse(trace);
  return trace;
}

std::vector<State> predecessors(const Automaton& automaton) {
  return search(automaton, [](State /*state*/) { return false; }).before;
}

Assignment step_between(const Automaton& automaton, State from, State to) {
  const Diagram& diagram = automaton.transitions();
  Assignment values(automaton.variables().size());
  PairMap tried;
  const auto reach = [&](const auto& self, NodeId node) -> bool {
    if (Nodes::is_terminal(node)) return diagram.value(node) == to;
    if (tried.find(Nodes::bits(node), 0) != PairMap::kAbsent) return false;
    tried.insert(Nodes::bits(node), 0, 0);
    for (std::uint32_t value = 0; value < diagram.children(node).size(); ++value) {
      if (!self(self, diagram.child(node, value))) continue;
      values[diagram.variable(node)] = value;
      return true;
    }
    return false;
  };
  if (!reach(reach, diagram.roots()[from]))
    throw std::invalid_argument("no step leads from the one state to the other");
  return values;
}

}  // namespace interlock
