#pragma once

#include <vector>

#include "monitor/generate/assignments.h"

namespace interlock {

// Narrows the sets that a sequence's steps are drawn from, so that each value of an orphan which the spec's
// `guarantee_constraint_sampling` asks for has a step of its own. Throws an InputError if a strict guarantee fails.
void guarantee_orphans(const Spec& spec, const Knowledge& knowledge, Assignments& assignments,
                       std::vector<NodeId>& steps, Random& random);

}  // namespace interlock
