#pragma once

#include <functional>

#include "base/spool.h"
#include "logic/asp/audit.h"

namespace interlock {

// An audit of any number of reports, which come a part at a time, in flat memory.
class RunningAudit {
 public:
  // The rules must outlive it.
  explicit RunningAudit(const Rules& rules);

  // `labels` has the columns `labels_of(rules)`.
  void add(const LabelMatrix& labels, std::span<const std::string> ids);

  // The counts are whole, but each rule lists only its first few violators, as places in `ids`.
  const Audit& summary() const { return summary_; }
  const std::vector<std::string>& ids() const { return ids_; }

  // The id of each report that violates the rule.
  void each_violator(std::size_t rule, const std::function<void(std::string_view)>& take) const;

 private:
  struct Run {
    std::size_t position;
    std::size_t count;
  };

  const Rules& rules_;
  LabelNames names_;
  Audit summary_;
  std::vector<std::string> ids_;
  Spool violators_;
  std::vector<std::vector<Run>> runs_;  // By rule, one for each part.
};

}  // namespace interlock
