#pragma once

#include "logic/syntax/formula.h"
#include "logic/syntax/parser.h"

namespace interlock {

// Whether the token names one of the specification patterns of Dwyer, Avrunin and Corbett.
bool is_pattern(const Token& token);

// Reads a pattern with its scope, such as `response(p, s) between q and r`, and gives the formula that it stands for.
Formula read_pattern(Parser<Formula>& parser);

}  // namespace interlock
