#include "logic/automata/paths.h"

#include <algorithm>
#include <stdexcept>

namespace interlock {

// It visits each node once, whichever states share it: all that lies under a node that was seen has been reached.
ShortestPaths::ShortestPaths(const Automaton& automaton, std::optional<bool> accepted) : arrivals_(automaton.states()) {
  const Diagram& diagram = automaton.transitions();
  std::vector<bool> seen(diagram.slots());
  std::vector<State> queue{Automaton::kInitial};
  const auto visit = [&](const auto& self, NodeId node, State from, Link link) -> void {
    if (stopped_at_) return;
    if (Nodes::is_terminal(node)) {
      const auto to = static_cast<State>(diagram.value(node));
      if (arrivals_[to]) return;
      arrivals_[to] = Arrival{from, link};
      queue.push_back(to);
      if (automaton.accepting(to) == accepted) stopped_at_ = to;
    } else if (const std::size_t slot = Nodes::slot(node); !seen[slot]) {
      seen[slot] = true;
      if (slot >= links_.size()) links_.resize(slot + 1);
      links_[slot] = link;
      for (std::uint32_t i = 0; i < diagram.children(node).size(); ++i)
        self(self, diagram.child(node, i), from, {node, i});
    }
  };
  for (std::size_t i = 0; i < queue.size() && !stopped_at_; ++i) visit(visit, diagram.roots()[queue[i]], queue[i], {});
}

const ShortestPaths::Arrival& ShortestPaths::arrival(State state) const {
  const std::optional<Arrival>& found = arrivals_.at(state);
  if (!found) throw std::invalid_argument("no trace leads to the state");
  return *found;
}

Assignment ShortestPaths::step_into(const Automaton& automaton, State state) const {
  Assignment values(automaton.variables().size());
  for (Link link = arrival(state).link; !Nodes::is_terminal(link.parent); link = links_[Nodes::slot(link.parent)]) {
    values[automaton.transitions().variable(link.parent)] = link.value;
  }
  return values;
}

std::optional<Trace> shortest_trace(const Automaton& automaton, bool accepted) {
  const ShortestPaths paths(automaton, accepted);
  const std::optional<State> goal = paths.stopped_at();
  if (!goal) return std::nullopt;
  Trace trace;
  for (State state = *goal; trace.empty() || state != Automaton::kInitial; state = paths.before(state)) {
    trace.push_back(paths.step_into(automaton, state));
  }
  std::ranges::reverse(trace);
  return trace;
}

}  // namespace interlock
