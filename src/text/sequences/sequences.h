#pragma once

#include "base/progress.h"
#include "data/reports/reports.h"
#include "text/sequences/options.h"

namespace interlock {

struct ReportSequence {
  std::string name;
  std::vector<std::size_t> rows;  // By time, and at one time as the files have them.
  std::vector<Duration> times;
};

// The columns to read as `ReadOptions::kept`.
std::vector<std::string> kept_columns(const GroupingOptions& columns);

// Groups whose names differ only in case or spacing are one. A report that lacks its group or its time is left out,
// with a note. Throws an InputError for what is no time, or dates whose day and month could come either way.
// `is_timed` says that the times' distances matter, and not only their order.
std::vector<ReportSequence> arrange(const Reports& reports, const GroupingOptions& columns, bool is_timed,
                                    const Progress& progress);

}  // namespace interlock
