#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "logic/predicates/algebra.h"
#include "logic/predicates/expression.h"

namespace interlock {

// One overload of a MiniZinc function.
struct Function {
  std::string_view name;
  std::vector<ValueType> parameters;
  ValueType result;
  Term (*evaluate)(Algebra&, std::span<const Term> arguments);
};

// All that are supported. Of two overloads that fit, the earlier applies.
std::span<const Function> functions();

// The first of that name, or null.
const Function* find_function(std::string_view name);
// The first that the call's arguments fit, by their types, or null.
const Function* find_overload(const Expression& call);

// Whether MiniZinc lets a value of one type stand for the other.
bool coerces(ValueType from, ValueType to);

}  // namespace interlock
