#pragma once

#include <string>
#include <vector>

#include "base/progress.h"
#include "data/specs/spec.h"
#include "logic/automata/compile.h"

namespace interlock {

// A predicate applied to variables.
struct GroundPredicate {
  std::string name;                    // Such as p(X,Y).
  std::size_t definition = 0;          // Into Spec::predicates.
  std::vector<std::size_t> variables;  // Its arguments, then any others that it depends on; as in the automaton.
  bool orphan = false;                 // The formula does not use it.
};

// What a spec says, compiled. It needs no stimuli and no splits.
struct Knowledge {
  // The formula's minimal automaton over all variables of `domains`, used or not, in an order that suits the diagrams.
  // A variable has the values of all its types, in ascending order, named by their digits or their own names.
  // It judges the empty trace as LTLZinc does, by the formula.
  Automaton automaton;
  // For each of those variables, its place in Spec::variables.
  std::vector<std::size_t> declarations;

  // LTLZinc's p_0, p_1, ...: the formula's atoms sorted as strings, then the orphans as they are written.
  std::vector<GroundPredicate> predicates;
  // Over the automaton's variables: root i says whether predicates[i] holds.
  Diagram truths;
  // One root: whether the prefix's `constraint` items allow an assignment. Generation keeps to it. The automaton does
  // not assume it, so that readings which ought to be impossible are judged like any others, and not explained away.
  Diagram possible;
  // The formula's automaton over its atoms, as if they were independent.
  Automaton over_atoms;
};

// Throws an InputError that points into the spec. `options.empty` is ignored.
Knowledge compile_knowledge(const Spec& spec, CompileOptions options = {}, const Progress& progress = {});

}  // namespace interlock
