#pragma once

#include <vector>

#include "logic/automata/machine.h"
#include "logic/automata/terms.h"

namespace interlock {

// The minimal machine of the whole formula. Atom i is the variable `levels[i]`.
Machine translate(const Terms& terms, std::span<const std::uint32_t> levels, const CompileOptions& options);

}  // namespace interlock
