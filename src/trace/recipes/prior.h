#pragma once

#include "logic/filter/transitions.h"
#include "trace/data/sequences.h"

namespace interlock {

// How often the sequences take each transition, with the violating ones weighted to count as much as the others.
//
// Where violations are scarce it learns nothing and says so: such data shows how a system complies, but not how it
// fails, and a prior from it would explain a violating reading away.
// `readings` has a row for each step, and stands in where `complete` lacks a value.
Prior learn_prior(const Knowledge& knowledge, const Sequences& complete, const Matrix<double>& readings,
                  const Progress& progress);

}  // namespace interlock
