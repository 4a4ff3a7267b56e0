#pragma once

#include <string>
#include <vector>

#include "logic/rules/rules.h"

namespace interlock {

// Two or more labels that each imply all the others, so a report has all of them or none.
struct Cycle {
  std::vector<std::string> labels;
  std::vector<std::size_t> rules;  // Indices of the implications that lead from one of them to another.
};

// Follows implications from a label, or from either side of a `|`, to a label, or to both sides of a `&`.
std::vector<Cycle> find_cycles(const Rules& rules);

}  // namespace interlock
