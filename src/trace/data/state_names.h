#pragma once

#include <map>
#include <string>

#include "monitor/knowledge.h"

namespace interlock {

// The states of Knowledge::automaton, by the names that the sequences in `folder` use: those of its automaton.yml,
// which may be LTLZinc's, or else their own numbers. Throws an InputError if that file is of another spec.
std::map<std::string, State> read_state_names(const Path& folder, const Knowledge& knowledge);

}  // namespace interlock
