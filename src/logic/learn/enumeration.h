#pragma once

#include <cstddef>
#include <optional>

#include "logic/learn/operators.h"
#include "logic/learn/pool.h"
#include "logic/learn/shortlist.h"

namespace interlock {

struct EnumerationPlan {
  enum class Breadth {
    exhaustive,  // Every formula, until `width` are stored in all.
    beam,        // The `width` most promising of each size.
    directed,    // A beam in which one operand of each binary operator speaks only of the present.
  };

  Breadth breadth = Breadth::exhaustive;
  std::size_t width = 0;
  std::size_t max_size = 0;
  bool seeks_rivals = false;  // It goes on past the size of the first formula that fits.
};

struct EnumerationResult {
  FormulaPool pool;
  std::size_t searched_size = 0;   // Every formula up to this size was tried.
  std::optional<Formula> refuted;  // It fitted the table's traces but not the rest, which ended the enumeration.
};

// Builds formulas in order of size, keeps one of those that agree at every step of every trace, and offers the good
// ones to the shortlist. If the shortlist allows no error, the table may have only some of the traces.
EnumerationResult enumerate_formulas(const TruthTable& table, const OperatorSet& operators, const EnumerationPlan& plan,
                                     Shortlist& shortlist);

}  // namespace interlock
