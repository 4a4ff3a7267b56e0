#pragma once

#include <string>
#include <vector>

#include "monitor/knowledge.h"

namespace interlock {

// What LTLZinc's files say of a transition.
struct EdgeLabel {
  State to = 0;
  std::string guard;                    // Over p_0, p_1, ..., as SymPy prints it.
  std::vector<std::size_t> predicates;  // Those that the guard names, ascending. The rest do not matter here.
};

// For each state of the knowledge's automaton, its transitions by ascending target.
std::vector<std::vector<EdgeLabel>> label_edges(const Knowledge& knowledge);

}  // namespace interlock
