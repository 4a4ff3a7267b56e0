#pragma once

#include <string>
#include <vector>

#include "logic/automata/guards.h"

namespace interlock {

// No more edges than this are written down.
inline constexpr std::size_t kMaxEdges = 200'000;

// Whether there are more than `limit` edges. It stops counting there.
bool has_more_edges(const Automaton& automaton, std::size_t limit);

// The edges of every state. Like the two functions below, it throws OverBudget past kMaxEdges, or for guards that are
// too long.
std::vector<Edge> all_edges(const Automaton& automaton);

// For Graphviz.
std::string to_dot(const Automaton& automaton);

// The Hanoi format, for Boolean variables. It has no condition for finite traces, so, as Spot does, this marks the
// accepting states as those of a Büchi automaton.
std::string to_hoa(const Automaton& automaton);

}  // namespace interlock
