#pragma once

#include <string>
#include <vector>

#include "base/labels.h"
#include "logic/rules/rules.h"

namespace interlock {

struct MiningOptions {
  double min_confidence = 0.65;
  double min_lift = 1.5;
  int min_support = 20;

  bool operator==(const MiningOptions&) const = default;

  void describe(auto&& option) {
    option("min_confidence", min_confidence, "The least share of a premise's reports that carry the conclusion");
    option("min_lift", min_lift, "The least factor by which a premise makes its conclusion more likely");
    option("min_support", min_support, "The least number of reports that carry both labels");
  }
};

// premise -> conclusion. The figures count only the reports in which both labels are known.
struct MinedRule {
  std::string premise;
  std::string conclusion;
  double confidence = 0;    // P(conclusion | premise).
  std::size_t support = 0;  // Reports that carry both.
  double lift = 0;          // confidence / P(conclusion).
};

// Every implication between two labels that reaches all three minima, the most confident first.
std::vector<MinedRule> mine_rules(const LabelNames& names, const LabelMatrix& labels, const MiningOptions& options);

// Always soft. The weight is the confidence, to three decimals.
Rule to_rule(const MinedRule& mined);

}  // namespace interlock
