#pragma once

#include <string>
#include <string_view>

#include "logic/syntax/formula.h"
#include "logic/syntax/parser.h"

namespace interlock {

// The text that the grammar reads back as the same tree. `spell` writes an atom's name.
std::string print_formula(const Formula& formula, const Grammar<Formula>& grammar,
                          std::string (*spell)(std::string_view name));

}  // namespace interlock
