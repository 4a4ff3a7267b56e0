#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "logic/learn/sample.h"

namespace interlock {

struct LearnOptions {
  std::string operators;
  double tolerance = 0;
  std::optional<int> candidates;
  double time_limit = 60;
  std::optional<int> enough;
  int max_size = 200;
  int memory = 1024;

  void describe(auto&& option) {
    option("operators", operators, "Those to use, such as 'G,F,!,&,|'; by default a .trace file's own, or all");
    option("tolerance", tolerance, "The share of the traces whose labels may be wrong");
    option("candidates", candidates, "The most to give; by default 5 formulas, or 50 patterns");
    option("time_limit", time_limit, "Seconds after which to give the best so far");
    option("enough", enough, "Stop at the first formula of this size or less that fits");
    option("max_size", max_size, "The most atoms and operators in a formula");
    option("memory", memory, "Megabytes for the search");
  }

  // Throws an InputError for a value out of range.
  void check() const;
  std::size_t max_bytes() const { return static_cast<std::size_t>(memory) << 20; }
};

struct LearnedFormula {
  Formula formula;
  std::size_t size = 0;            // See `written_size`.
  double accuracy = 0;             // The share of the weight that it labels rightly.
  std::vector<std::size_t> wrong;  // The other traces.
  bool fits = false;               // It is within the tolerance.
  bool checked = false;            // Its automaton was built, and agrees on every trace.
};

enum class SearchEnd { complete, enough, time_limit, memory };

struct LearnedFormulas {
  // Those that fit, smallest first; then smaller ones that do not, most accurate first. There is at least one.
  std::vector<LearnedFormula> candidates;
  bool minimal = false;           // The first fits, and no smaller formula does.
  std::size_t searched_size = 0;  // Every formula up to this size was tried.
  SearchEnd end = SearchEnd::complete;
  double cpu_seconds = 0;  // Of the search, without the automata.
};

// The smallest LTLf formulas that hold on the accepted traces and on no others, within the tolerance. Where equal
// traces have both labels, the tolerance is at least what they force. It uses one thread, and only the time limit
// makes two runs differ. Throws an InputError unless there are traces of both labels.
LearnedFormulas learn_formulas(const TraceSample& sample, const LearnOptions& options = {});

}  // namespace interlock
