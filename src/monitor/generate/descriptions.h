#pragma once

#include <string>
#include <vector>

#include "monitor/generate/labels.h"

namespace interlock {

// The YAML files that LTLZinc writes beside its sequences. All text in them is quoted, so that none reads as a
// number, a truth value or a tag.
std::string automaton_yaml(const Automaton& automaton, const std::vector<std::vector<EdgeLabel>>& edges);
std::string mappings_yaml(const Spec& spec, const Knowledge& knowledge);
std::string domain_values_yaml(const Spec& spec);

}  // namespace interlock
