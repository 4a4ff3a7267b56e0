#pragma once

#include <string_view>

#include "base/error.h"
#include "logic/predicates/expression.h"
#include "logic/syntax/parser.h"

namespace interlock {

// No integer, written or computed, is larger than this or below its negative.
inline constexpr std::int64_t kLargestInteger = std::int64_t{1} << 62;

const Grammar<Expression>& minizinc_grammar();

// The text starts at `where`. Both throw an InputError that names whatever part of MiniZinc is not supported.
Expression parse_expression(std::string_view text, const Location& where);
Prefix parse_prefix(std::string_view text, const Location& where);

// Takes a word that is no keyword, or a name in quotes.
Token take_identifier(Parser<Expression>& parser);

// The set of the integers from `first` to `last`.
Expression integer_range(std::int64_t first, std::int64_t last);

}  // namespace interlock
