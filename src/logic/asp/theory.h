#pragma once

#include <optional>
#include <span>
#include <vector>

#include "logic/asp/solver.h"
#include "logic/rules/rules.h"

namespace interlock {

// Indices of rules, in ascending order.
using RuleSet = std::vector<std::size_t>;

// Rules over freely chosen labels, loaded into clingo once, for questions about any subset of them.
// `given` holds literals from `carries` and `keeps`, or their negations.
class Theory {
 public:
  // The rules must outlive it.
  explicit Theory(const Rules& rules);

  const LabelNames& labels() const { return names_; }
  Literal carries(std::size_t label) const { return carries_[label]; }
  Literal keeps(std::size_t rule) const { return keeps_[rule]; }

  bool allows(const RuleSet& rules, std::span<const Literal> given);

  // The labels of one report that keeps the rules and has `given`; nothing if there is none.
  std::optional<std::vector<bool>> example(const RuleSet& rules, std::span<const Literal> given);

  // A minimal subset of the rules that rules out `given`; nothing if they allow it.
  std::optional<RuleSet> refute(const RuleSet& rules, std::span<const Literal> given);

  // Removes from `rules`, and returns, one minimal contradiction: only its soft rules go, if it has any.
  std::optional<RuleSet> remove_conflict(RuleSet& rules);

 private:
  Solver::Answer solve(const RuleSet& rules, std::span<const Literal> given, std::span<const Literal> watched = {});
  // Those of `rules` that the core names.
  RuleSet blamed(RuleSet rules, std::vector<Literal> core) const;

  const Rules& rules_;
  LabelNames names_;
  Solver solver_;
  std::vector<Literal> carries_;
  std::vector<Literal> keeps_;
};

}  // namespace interlock
