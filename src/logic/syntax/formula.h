#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace interlock {

// A place in a text. Both count from 1, columns in code points; 0 for what was not read from text.
struct Position {
  std::size_t line = 0;
  std::size_t column = 0;
};

// A Boolean formula over named atoms. A conjunction or disjunction holds its whole chain of two or more operands,
// so a long chain is no deeper than a short one.
struct Formula {
  enum class Kind { falsity, truth, atom, negation, conjunction, disjunction, implication, equivalence };

  Kind kind = Kind::truth;
  std::vector<Formula> operands;
  std::string name;  // Of an atom.
  Position position;

  // Compares structure and names, not positions.
  bool operator==(const Formula& other) const;
};

Formula atom(std::string name);
Formula implication(Formula premise, Formula conclusion);

// Every occurrence of an atom, from left to right.
void for_each_atom(const Formula& formula, const std::function<void(const Formula&)>& visit);

}  // namespace interlock
