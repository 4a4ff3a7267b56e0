#pragma once

#include <utility>
#include <vector>

#include "logic/automata/compile.h"

namespace interlock {

// The form in which automata are built: a diagram with a root for each state, numbered breadth first from 0, whose
// terminals are moves. A move holds the next state, and whether the trace is accepted if it ends with this step.
// So a machine says nothing of the empty trace, and has up to half the states of its Automaton.
using Machine = Diagram;

inline Terminal move_to(State next, bool accepts) { return Terminal{next} * 2 + (accepts ? 1 : 0); }
inline State state_of(Terminal move) { return static_cast<State>(move / 2); }
inline bool accepts(Terminal move) { return move % 2 != 0; }

// Makes a machine from its initial state outwards. While it is made, a state is known by a key of two words.
class Exploration {
 public:
  Exploration(std::vector<std::uint32_t> sizes, const CompileOptions& options)
      : builder_(std::move(sizes), options.max_nodes), max_states_(options.max_states) {}

  // For the states' roots, and nothing else.
  DiagramBuilder& builder() { return builder_; }

  // The first key that is asked for is the initial state's.
  State state(std::uint32_t first, std::uint32_t second = 0) {
    const State known = numbers_.find(first, second);
    return known != PairMap::kAbsent ? known : add(first, second);
  }

  // `root_of(first, second)` gives a state's root, and may ask for more states.
  Machine run(auto&& root_of) && {
    std::vector<NodeId> roots;
    while (roots.size() < keys_.size()) {
      const auto [first, second] = keys_[roots.size()];
      roots.push_back(root_of(first, second));
    }
    return std::move(builder_).release(std::move(roots));
  }

 private:
  State add(std::uint32_t first, std::uint32_t second);

  DiagramBuilder builder_;
  std::size_t max_states_;
  PairMap numbers_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> keys_;
};

// Throws OverBudget if they are more than `max_states`.
void check_states(std::size_t states, std::size_t max_states);

Machine complement(Machine machine);

// Whether a minimal machine rejects every trace.
inline bool rejects_all(const Machine& machine) { return machine.roots().front() == Nodes::kFalse; }

// These take minimal machines over the same variables, and give one that need not be minimal.
Machine intersection(const Machine& left, const Machine& right, const CompileOptions& options);
// Accepts the traces on which the two agree.
Machine agreement(const Machine& left, const Machine& right, const CompileOptions& options);

Machine minimal(Machine machine, const CompileOptions& options);

}  // namespace interlock
