#pragma once

#include <string>
#include <vector>

#include "logic/diagram/builder.h"
#include "logic/predicates/expression.h"

namespace interlock {

// Predicates over shared variables, as they are parsed.
struct PredicateModel {
  struct Variable {
    std::string name;
    std::vector<Terminal> values;
    Position position;
  };

  struct Atom {
    Expression body;
    std::vector<std::string> parameters;
    std::vector<std::size_t> arguments;  // The variable that each parameter stands for.
  };

  std::string file;  // That all positions lie in.
  std::vector<Variable> variables;
  Prefix prefix;
  std::vector<Atom> atoms;
};

// Both diagrams are over the model's variables, with a value numbered by its place in `values`.
struct CompiledPredicates {
  // The model's variable that each of the diagrams' is. They come in the order in which the atoms first name them,
  // which keeps those that are compared with each other close together.
  std::vector<std::size_t> order;
  Diagram truths;    // A root for each atom.
  Diagram possible;  // One root: whether the prefix has a solution.
};

// A `var` of the prefix is no variable of the result: where an atom uses it, the constraints must fix the atom's truth
// from the model's variables. Where they leave it no value at all, the atom is false.
// Throws an InputError for a fault in the model, and OverBudget past `max_nodes`.
CompiledPredicates compile_predicates(PredicateModel model, std::size_t max_nodes = kMaxNodes);

}  // namespace interlock
