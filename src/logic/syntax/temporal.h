#pragma once

#include <string>
#include <string_view>

#include "logic/syntax/formula.h"

namespace interlock {

// Whose reading of a formula's text applies. LTLZinc's is flloat's.
enum class Syntax { interlock, spot, flloat };

// By the enumerator's name. Throws an InputError for any other.
Syntax syntax_named(std::string_view name);

struct ParseOptions {
  Syntax syntax = Syntax::interlock;
  std::string file = "formula";  // What errors call the text.
  Position start{1, 1};          // Where it begins there.
};

// One LTLf formula, which may span lines. An atom with arguments, `p(X, Y)`, gets the name `p(X,Y)`.
// Throws an InputError with the line and the column.
Formula parse_formula(std::string_view text, const ParseOptions& options = {});

// In Interlock's syntax, with quotes only around the atoms that need them.
std::string to_ltlf(const Formula& formula);

// With no step, atoms, X, F, U, Y, O and S are false, and WX, G, R, W, H and last are true.
bool holds_on_empty_trace(const Formula& formula);

}  // namespace interlock
