#pragma once

#include "base/json.h"
#include "logic/automata/automaton.h"

namespace interlock {

// As much of an automaton as a person can read: `states` counts them all, and `nearest` lists those nearest to the
// start as `{state, verdict, accepting, obligation, successors, edges: [{to, guard}]}`. A state whose guards are too
// many or too long to write down has no edges.
Json outline_json(const Automaton& automaton);

}  // namespace interlock
