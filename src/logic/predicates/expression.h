#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "logic/syntax/formula.h"

namespace interlock {

// Enums are integers, and a Boolean may stand wherever an integer may, as in MiniZinc.
enum class ValueType { boolean, integer, set, boolean_array, integer_array };

// A MiniZinc expression.
struct Expression {
  enum class Kind {
    literal,
    name,
    array,          // [a, b]
    set,            // {a, b}, as one operand that is an array.
    comprehension,  // The body, then generators and `where` conditions as they are written.
    generator,      // `name` in the one operand.
    index,          // a[i]
    conditional,    // Pairs of a condition and its branch, then the `else` if there is one.
    call,           // Of the function `name`.

    negation,
    conjunction,
    disjunction,
    exclusive_or,
    implication,
    reverse_implication,
    equivalence,

    equal,
    unequal,
    less,
    at_most,
    greater,
    at_least,

    negative,
    positive,
    plus,
    minus,
    times,
    div,
    mod,

    in,
    subset,
    superset,
    set_union,
    set_intersection,
    set_difference,
    set_symmetric_difference,
    range,
    concatenation,
  };

  Kind kind = Kind::literal;
  std::vector<Expression> operands;
  Position position;
  std::string name;
  std::int64_t number = 0;              // Of a literal; 0 or 1 for a Boolean.
  ValueType type = ValueType::integer;  // A literal's is set by the parser, and all others by `check_types`.
};

// `var 0..18: total = X + Y`, `set of int: small = 1..3` or `array[0..2] of int: cost = [4, 1, 7]`.
struct Declaration {
  std::string name;
  Position position;
  ValueType type = ValueType::integer;
  bool is_variable = false;
  std::optional<Expression> domain;     // A set that holds it, or its elements.
  std::optional<Expression> index_set;  // Of an array.
  std::optional<Expression> definition;
};

// The items that predicates build on. An enum is a declaration for each of its members, and one for their set.
struct Prefix {
  std::vector<Declaration> declarations;
  std::vector<Expression> constraints;
};

}  // namespace interlock
