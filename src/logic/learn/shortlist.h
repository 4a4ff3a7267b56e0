#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "base/stopwatch.h"
#include "logic/learn/learn.h"
#include "logic/learn/truth_table.h"

namespace interlock {

// How a formula does on a table of all the traces.
LearnedFormula assessed(Formula formula, const TruthTable& table, std::uint64_t allowance);
// The same, checked by its automaton.
LearnedFormula confirmed(LearnedFormula learned, const TraceSample& sample);

// The best formulas that any part of the search has found, and whether it should go on.
class Shortlist {
 public:
  // The table has all the traces. Both arguments must outlive the list.
  Shortlist(const TruthTable& table, const LearnOptions& options);

  // The weight that a formula may get wrong and still fit.
  std::uint64_t allowance() const { return allowance_; }
  // A formula of this size that does not fit is of interest if it gets less than this wrong.
  std::uint64_t errors_to_beat(std::size_t size) const;
  // Returns its errors.
  std::uint64_t offer(Formula formula);

  bool has_fit() const { return !fitting_.empty(); }
  bool is_full() const { return fitting_.size() >= wanted_; }
  // Of the smallest that fits, or one more than the largest allowed.
  std::size_t best_size() const;
  bool has_enough() const;
  bool should_stop() const { return has_enough() || watch_.seconds() >= options_.time_limit; }

  // In the order of LearnedFormulas. Throws a Failure if an automaton disagrees with the table.
  std::vector<LearnedFormula> checked() const;

 private:
  struct Entry {
    Formula formula;
    std::size_t size;
    std::uint64_t errors;
    std::uint64_t fingerprint;
  };

  const TruthTable& table_;
  const LearnOptions& options_;
  Stopwatch watch_;
  std::size_t wanted_;
  std::uint64_t allowance_;
  std::vector<Entry> fitting_;           // Best first.
  std::map<std::size_t, Entry> others_;  // By size. Each is more accurate than all that are smaller.
};

}  // namespace interlock
