#pragma once

#include "logic/rules/mining.h"

namespace interlock {

// A rule for an expert to consider: an exclusion, or an implication with two premises.
struct Proposal {
  Rule rule;               // Soft, with the bound as its weight.
  std::size_t active = 0;  // Reports with the premises. For an exclusion, with the rarer label.
  double confidence = 0;
  double bound = 0;                           // The lower end of the confidence's 95% interval.
  std::vector<std::size_t> counter_examples;  // Rows that break it.
};

// Up to 50 of each kind, the surest first.
//
// Two labels exclude each other if they meet a tenth as often as chance would have it, and chance would have
// `min_support` meetings. Two premises must reach the options' minima, the confidence by its bound, where that bound is
// also above what either premise gives alone.
std::vector<Proposal> propose_rules(const LabelNames& names, const LabelMatrix& labels, const MiningOptions& options);

}  // namespace interlock
