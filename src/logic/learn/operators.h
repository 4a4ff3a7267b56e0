#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include "logic/syntax/formula.h"

namespace interlock {

// What a learnt formula may use, besides atoms. Among equals, the search prefers what comes first.
struct OperatorSet {
  std::vector<Formula::Kind> leaves;
  std::vector<Formula::Kind> unary;
  std::vector<Formula::Kind> binary;

  bool has(Formula::Kind kind) const { return std::ranges::count(unary, kind) + std::ranges::count(binary, kind) > 0; }
};

// From a list such as "F,G,!,&". An empty one gives them all. Throws an InputError for an unknown name.
OperatorSet operators_named(std::string_view list);

// Atoms and operators as they are written, so `a & b & c` has five.
std::size_t written_size(const Formula& formula);

// As `binary`, but it extends a chain of & or | where it can, with its conditions first and its atoms in order.
Formula joined(Formula::Kind kind, Formula left, Formula right);

}  // namespace interlock
