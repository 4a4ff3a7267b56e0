#pragma once

#include <cstdint>
#include <cstdlib>
#include <vector>

#include "base/labels.h"
#include "logic/syntax/formula.h"

namespace interlock {

// A node's number, from 1, or minus that number for its negation.
using Literal = std::int32_t;

// The node's index, from 0.
inline std::size_t node_of(Literal literal) { return static_cast<std::size_t>(std::abs(literal)) - 1; }

// A formula reduced to conjunction and negation. The reduction holds in Boolean and in Lukasiewicz logic, so the
// solver, the exported program and the fuzzy loss all take a connective's meaning from here.
// The nodes are the inputs, then the gates.
struct Circuit {
  std::vector<std::size_t> inputs;          // Label columns, each once.
  std::vector<std::vector<Literal>> gates;  // Each is the conjunction of earlier nodes; of none, it is true.
  Literal output = 0;
};

// Every atom must be one of `names`.
Circuit to_circuit(const Formula& formula, const LabelNames& names);

// In Boolean logic, where only `yes` is true.
bool holds(const Circuit& circuit, std::span<const Truth> labels);

}  // namespace interlock
