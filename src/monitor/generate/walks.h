#pragma once

#include <array>
#include <vector>

#include "base/random.h"
#include "data/specs/spec.h"
#include "logic/automata/automaton.h"

namespace interlock {

// Random walks that end with a given label, under a spec's `avoid_states` and `truncate_on_sink`.
// A step chooses only among successors from which the label can still be reached, so no walk is thrown away.
class Walker {
 public:
  // `successors` lists, for each state, those that a step can lead to. The spec must have a length, and outlive this.
  Walker(const Spec& spec, const Automaton& automaton, std::vector<std::vector<State>> successors);

  // Whether some walk of that many steps, at most the spec's, has the label.
  bool can_end(bool accepted, std::size_t steps) const { return can_end(accepted, steps, Automaton::kInitial); }

  // The initial state, and the state after each step. `can_end` must hold.
  std::vector<State> walk(bool accepted, std::size_t steps, Random& random) const;

 private:
  enum Class { accepting_sink, rejecting_sink, looping, plain };

  bool can_end(bool accepted, std::size_t steps, State state) const;
  double weight(Class of, std::size_t times_offered) const;

  const Spec& spec_;
  std::vector<std::vector<State>> successors_;
  std::vector<Class> classes_;
  // By label, steps left and state. The rows stop early once they stay the same.
  std::array<std::vector<std::vector<bool>>, 2> can_end_;
};

}  // namespace interlock
