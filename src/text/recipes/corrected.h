#pragma once

#include "base/json.h"
#include "data/reports/corrections.h"

namespace interlock {

// What became of the rows of corrections. Each is counted once.
struct CorrectionCounts {
  std::size_t changed = 0;     // The labels of a report that was there.
  std::size_t confirmed = 0;   // Such a report, as it was.
  std::size_t added = 0;       // A new report.
  std::size_t superseded = 0;  // By a later decision on the same report.
  std::size_t unmatched = 0;   // It has no text, and its id is not that of one report.
  std::size_t unreviewed = 0;

  std::size_t used() const { return changed + confirmed + added; }
};

// Gives the reports these labels as well, unknown in every one of them, and sorts the labels by name.
void add_unknown_labels(Reports& reports, const std::vector<std::string>& labels);

// Puts what each correction knows in place of its report's labels, the latest last, and adds the reports that are new.
// A report is found by its text, as spreadsheets alter ids. Among reports with one text, the id decides.
CorrectionCounts apply_corrections(Reports& reports, const Corrections& corrections);

std::string to_string(const CorrectionCounts& counts);
Json corrections_json(const CorrectionCounts& counts);

}  // namespace interlock
