#pragma once

#include <vector>

#include "base/json.h"
#include "logic/automata/automaton.h"

// Another release may number an automaton's states differently, so a model says how each of its states is reached.
namespace interlock {

// For each state but the first: an earlier one, and values that lead from there to it.
Json states_json(const Automaton& automaton);

// The automaton's state for each that was stored. Throws std::logic_error unless they are all of its states.
std::vector<State> read_states(const Json& stored, const Automaton& automaton);

}  // namespace interlock
