#include "logic/asp/running_audit.h"

namespace interlock {

RunningAudit::RunningAudit(const Rules& rules) : rules_(rules), names_(labels_of(rules)), runs_(rules.size()) {
  summary_.rules.resize(rules.size());
}

void RunningAudit::add(const LabelMatrix& labels, std::span<const std::string> ids) {
  constexpr std::size_t kListed = 10;
  const Audit part = audit_rules(rules_, names_, labels);
  summary_.documents += part.documents;
  summary_.violations += part.violations;
  summary_.hard_violations += part.hard_violations;
  summary_.active += part.active;
  summary_.masked += part.masked;
  for (std::size_t i = 0; i < rules_.size(); ++i) {
    const RuleAudit& own = part.rules[i];
    RuleAudit& total = summary_.rules[i];
    total.violations += own.violations;
    total.active += own.active;
    total.masked += own.masked;
    if (own.violations > 0) runs_[i].push_back({violators_.size(), own.violations});
    for (const std::size_t row : own.violators) {
      violators_.put_text(ids[row]);
      if (total.violators.size() == kListed) continue;
      total.violators.push_back(ids_.size());
      ids_.push_back(ids[row]);
    }
  }
}

void RunningAudit::each_violator(std::size_t rule, const std::function<void(std::string_view)>& take) const {
  for (const auto [position, count] : runs_[rule]) {
    Spool::Reader reader(violators_, position);
    for (std::size_t i = 0; i < count; ++i) take(reader.get_text());
  }
}

}  // namespace interlock
