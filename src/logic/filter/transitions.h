#pragma once

#include <cstddef>
#include <vector>

#include "logic/automata/automaton.h"
#include "logic/diagram/pass.h"
#include "logic/filter/wide.h"

namespace interlock {

// How often a system takes each transition. Evidence is taken to assume that all assignments are equally likely, so
// a transition is weighted by its frequency here over its frequency under that assumption: Bayes' rule.
struct Prior {
  struct Count {
    State from = 0;
    State to = 0;
    double count = 0;  // Only the proportions among one state's transitions matter. A state with none has no prior.
  };

  std::vector<Count> counts;
  // The share of steps, above 0, at which the system may do anything at all. No transition has a smaller weight, so
  // one that was never counted stays possible and a certain observation always prevails.
  double doubt = 0.01;
};

// An automaton's transitions, weighted by a prior and laid out for the pass. Root s is state s.
struct Transitions {
  struct Arrival {
    State state = 0;
    Wide weight{1};
  };

  Diagram diagram;
  std::vector<Arrival> arrivals;  // By terminal. Without a prior, the terminals are the states.
  Pass pass;

  const Arrival& follow(State state, std::span<const std::uint32_t> values) const {
    return arrivals[diagram.evaluate(diagram.roots()[state], values)];
  }
};

// Throws std::invalid_argument for a prior that counts a transition which the automaton lacks.
Transitions weigh_transitions(const Automaton& automaton, const Prior& prior);

}  // namespace interlock
