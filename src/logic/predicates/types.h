#pragma once

#include <map>
#include <span>
#include <string>

#include "logic/predicates/expression.h"

namespace interlock {

// The names that every expression may use.
using TypesByName = std::map<std::string, ValueType>;

// Sets the type of the expression and of all its parts. `parameters` are integers, and hide other names.
// Throws an InputError, placed in `file`, for an unknown name or function, and unless the whole can stand for `wanted`.
void check_types(Expression& expression, ValueType wanted, const TypesByName& globals,
                 std::span<const std::string> parameters, const std::string& file);

}  // namespace interlock
