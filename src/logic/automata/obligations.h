#pragma once

#include <memory>

#include "logic/automata/past.h"

namespace interlock {

// The obligations of a formula's automaton: what is left of the formula after a shortest trace to the state.
Automaton::Obligations obligations_of(const std::shared_ptr<const Past>& formula, Duration tick);

// Those of an automaton that was made from `source`. `translate` turns one of its steps into a step of `source`.
Automaton::Obligations obligations_through(Automaton source, std::function<Assignment(const Assignment&)> translate);

}  // namespace interlock
