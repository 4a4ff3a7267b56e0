#pragma once

#include <string>

#include "logic/syntax/formula.h"
#include "logic/syntax/parser.h"

namespace interlock {

// The language of rules: ! & | -> <->, true, false and labels.
const Grammar<Formula>& boolean_grammar();

// With quoted atoms and no more parentheses than are needed to read back the same tree.
std::string to_string(const Formula& formula);

}  // namespace interlock
