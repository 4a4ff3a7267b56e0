#pragma once

#include <span>

#include "logic/automata/machine.h"
#include "logic/automata/terms.h"

namespace interlock {

// Translates one term as a whole, into a machine that need not be minimal. Atom i is the variable `levels[i]`.
// Adds the number of nodes that it made on the way to `work`.
Machine progress(const Terms& terms, Terms::Literal literal, std::span<const std::uint32_t> levels,
                 const CompileOptions& options, std::size_t& work);

}  // namespace interlock
