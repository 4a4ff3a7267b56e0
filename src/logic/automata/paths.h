#pragma once

#include <optional>
#include <vector>

#include "logic/automata/automaton.h"

namespace interlock {

// The values of an automaton's variables at each step.
using Trace = std::vector<Assignment>;

// Among traces of one step or more, a shortest that is accepted, or one that is not; nothing if there is none.
// A variable that does not matter at a step has its first value.
std::optional<Trace> shortest_trace(const Automaton& automaton, bool accepted);

// A shortest trace of one step or more from the initial state to each state, found breadth first.
class ShortestPaths {
 public:
  // With `accepted`, it stops at the first state whose acceptance is that.
  explicit ShortestPaths(const Automaton& automaton, std::optional<bool> accepted = std::nullopt);

  std::optional<State> stopped_at() const { return stopped_at_; }

  // The last step of a state's trace. Both throw if there is none.
  State before(State state) const { return arrival(state).from; }
  Assignment step_into(const Automaton& automaton, State state) const;

 private:
  // Where a node or a state was first reached: at that value of a node, or at a root if `parent` is a terminal.
  struct Link {
    NodeId parent = Nodes::kFalse;
    std::uint32_t value = 0;
  };
  struct Arrival {
    State from;
    Link link;
  };

  const Arrival& arrival(State state) const;

  std::vector<std::optional<Arrival>> arrivals_;
  std::vector<Link> links_;  // By slot.
  std::optional<State> stopped_at_;
};

}  // namespace interlock
