#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/labels.h"
#include "logic/rules/rules.h"

namespace interlock {

// How the reports fared under one rule.
struct RuleAudit {
  std::vector<std::size_t> violators;  // Rows, in ascending order.
  std::size_t violations = 0;
  // Reports that were judged and have the premise. A rule that is no implication is active in a report that
  // has any of its labels, or violates it.
  std::size_t active = 0;
  std::size_t masked = 0;  // Reports that were not judged, because the outcome depends on an unknown label.

  // Violations, in percent of `active`; 0 if there is none.
  double rate() const;
};

// The totals count (report, rule) pairs.
struct Audit {
  std::size_t documents = 0;
  std::size_t violations = 0;
  std::size_t hard_violations = 0;
  std::size_t active = 0;
  std::size_t masked = 0;
  std::vector<RuleAudit> rules;  // In the order of the rules.

  double rate() const;
  double per_document() const;
  double per_thousand() const { return 1000 * per_document(); }
};

// Judges every report by every rule, with clingo. Throws an InputError if a rule has a label that `names` lacks.
Audit audit_rules(const Rules& rules, const LabelNames& names, const LabelMatrix& labels);

// `ids` names the audited rows.
Json audit_json(const Audit& audit, const Rules& rules, std::span<const std::string> ids);

}  // namespace interlock
