#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "logic/rules/circuit.h"

struct clingo_control;
struct clingo_backend;

namespace interlock {

// A ground program in libclingo, given as numbers: it interns no string, which clingo would never free, and no
// label's text reaches its parser. Here a Literal is one of the program's atoms. Add everything, then solve.
class Solver {
 public:
  struct Answer {
    bool satisfiable = false;
    std::vector<bool> values;   // If so: the watched literals in an answer set.
    std::vector<Literal> core;  // If not: assumptions that cannot all hold.
  };

  Solver();

  // An atom that is always true.
  Literal truth() const { return truth_; }
  // A new atom that may be true or false.
  Literal choice();
  // A copy of the circuit, whose input for a label's column is `input(column)`. Returns the output.
  Literal add(const Circuit& circuit, const std::function<Literal(std::size_t)>& input);
  // The set of preferred literals that an answer makes true is maximal.
  void prefer(Literal literal);

  // Throws an InputError if the search exceeds its budget.
  Answer solve(std::span<const Literal> assumptions, std::span<const Literal> watched = {});

 private:
  Literal define(bool free, std::span<const Literal> body);

  std::unique_ptr<clingo_control, void (*)(clingo_control*)> control_;
  clingo_backend* backend_ = nullptr;  // Null once solving has begun.
  Literal truth_ = 0;
};

}  // namespace interlock
