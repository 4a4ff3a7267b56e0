#pragma once

#include <cstdint>
#include <vector>

#include "logic/automata/terms.h"

namespace interlock {

// The level of each atom in the diagram. Atoms stay in the order of the formula, except that one which first occurs
// in a small subformula moves up to the atoms that it meets there. After `G(a1 | ... | a30)`, the conjuncts
// `G(a1 -> b1)` to `G(a30 -> b30)` then need some hundred nodes, and not a billion.
std::vector<std::uint32_t> order_atoms(const Terms& terms);

}  // namespace interlock
