#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "logic/rules/cycles.h"
#include "logic/rules/rules.h"

namespace interlock {

// Indices of rules, ascending, that together cause a finding. It is minimal: without any one, the rest do not.
using Cause = std::vector<std::size_t>;

struct ImpossibleLabel {
  std::string label;
  bool hard = false;  // Whether hard rules alone forbid it. If not, a report can have it by breaking a soft rule.
  Cause cause;
};

struct RedundantRule {
  std::size_t rule = 0;
  Cause cause;  // The rules that imply it, which are hard if it is. Empty if it is always true.
};

struct Findings {
  static constexpr std::size_t kLongestList = 100;

  std::vector<Cause> conflicts;       // Hard rules that no set of labels satisfies together.
  std::vector<Cause> soft_conflicts;  // The same with soft rules among them: every report breaks one of those.
  // These two are sought among the rules that are left when the conflicts are set aside.
  std::vector<ImpossibleLabel> impossible_labels;
  std::vector<RedundantRule> redundant;  // All of them can go at once without admitting a new set of labels.
  std::vector<Cycle> cycles;
  bool complete = true;  // False if a search stopped at `kLongestList` findings.

  bool satisfiable() const { return conflicts.empty(); }
};

// Examines the rules with clingo. It needs no data; `require_labels` compares their labels with a data set's.
Findings check_rules(const Rules& rules);

Json findings_json(const Findings& findings, const Rules& rules);

// Throws an InputError that lists a minimal set of hard rules that contradict each other, if there is one.
void require_consistent(const Rules& rules);

}  // namespace interlock
