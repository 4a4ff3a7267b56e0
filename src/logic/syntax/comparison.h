#pragma once

#include "logic/syntax/formula.h"
#include "logic/syntax/parser.h"

namespace interlock {

// What an atom such as `IAS <= 150`, `RollM = 'NONE'` or `CHT1 > CHT2 + 20` says.
struct Comparison {
  std::string column;
  std::string other;  // A column that is subtracted from the first, or empty. Of two, the first sorts first.
  double number = 0;
  std::optional<std::string> text;  // In place of the number. A reading is then equal to it, or else above.
  // Whether it holds when the reading is below the number, equal to it and above it.
  bool below = false;
  bool equal = false;
  bool above = false;
};

// Whether an operand that starts here is a comparison.
bool at_comparison(Parser<Formula>& parser);

// An atom that is named as it is printed.
Formula read_comparison(Parser<Formula>& parser);

// a - b to nine places, so that 0.3 - 0.2 equals 0.1.
double decimal_difference(double a, double b);

// The symbols that the lexicon needs for them.
inline constexpr std::string_view kComparisonSymbols[] = {"<=", ">=", "==", "!="};

}  // namespace interlock
