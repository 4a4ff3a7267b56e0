#pragma once

#include <optional>
#include <vector>

#include "monitor/knowledge.h"

namespace interlock {

// For each state of `plain`, an automaton whose variables are named as the predicates are, the state of
// Knowledge::automaton that the same readings lead to. Nothing for one that no readings lead to.
// Throws std::domain_error if the two accept different traces.
std::vector<std::optional<State>> joint_states(const Knowledge& knowledge, const Automaton& plain);

// The other way: for each joint state, the first state of `plain` that amounts to it.
std::vector<State> plain_states(const Knowledge& knowledge, const std::vector<std::optional<State>>& joint_of);

// For each variable of `plain`, its place in Knowledge::predicates.
std::vector<std::size_t> predicates_of(const Knowledge& knowledge, const Automaton& plain);

}  // namespace interlock
