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

// For each state, the one before it on a shortest path from the initial state. That has itself, and so has any that
// cannot be reached.
std::vector<State> predecessors(const Automaton& automaton);

// Values that lead from a state to one of its successors.
Assignment step_between(const Automaton& automaton, State from, State to);

}  // namespace interlock
