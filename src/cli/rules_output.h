#pragma once

#include <span>
#include <string>

#include "logic/asp/check.h"
#include "logic/asp/running_audit.h"
#include "logic/rules/mining.h"

namespace interlock::cli {

// The totals, then the most violated rules with a few of `ids` each. `truth`, if not null, is an audit of the true
// labels under the same rules, and is shown beside it.
void print_audit(const Rules& rules, std::span<const std::string> ids, const Audit& audit, const Audit* truth);

// With the audit of the true labels under "truth", if that is not null.
void print_audit_json(const Rules& rules, const RunningAudit& audit, const RunningAudit* truth);

void print_findings(const Rules& rules, const Findings& findings);

// The first few, with their figures.
void print_mined(const std::vector<MinedRule>& mined);

}  // namespace interlock::cli
