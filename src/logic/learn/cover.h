#pragma once

#include "logic/learn/operators.h"
#include "logic/learn/pool.h"
#include "logic/learn/shortlist.h"

namespace interlock {

// Joins members of the pool with & and | by greedy set cover, and offers the results to the shortlist.
// The pool's table has all the traces. `openings` is how many first parts are tried.
void cover_traces(const FormulaPool& pool, const OperatorSet& operators, std::size_t openings, Shortlist& shortlist);

// Adds `X...X atom` and its like for each of the first steps, which tell apart any two traces that differ there.
void add_step_tests(FormulaPool& pool, const OperatorSet& operators, std::size_t steps);

}  // namespace interlock
