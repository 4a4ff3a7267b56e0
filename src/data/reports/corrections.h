#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/duration.h"
#include "data/reports/reports.h"

namespace interlock {

// Whether a column of this name marks its rows as reviewed: `reviewed`, `reviewed_by` or `reviewed_at`.
bool marks_review(const std::string& column);

// What a person decided about one report.
struct Correction {
  Location where;
  std::string id;    // Empty if the row has none.
  std::string text;  // The same.
  std::optional<std::chrono::year_month> month;
  std::optional<Duration> reviewed_at;
  std::vector<Truth> labels;  // By `Corrections::names`. Unknown for one that its model did not have.
};

struct Corrections {
  LabelNames names;                  // The known labels, and then those that only the corrections' models had.
  std::vector<Correction> reviewed;  // The earliest first.
  std::size_t unreviewed = 0;        // Rows that were left.
  std::vector<std::string> notes;
};

// Reads the reviewed rows of coded files: exports of a review, or what `text predict` wrote and a person then edited.
// A row's scores show which labels its model had. One without scores speaks of the `assumed` labels.
// `options` are those of the original reports. Throws an InputError for a label that is neither scored nor `known`.
Corrections read_corrections(const std::vector<Path>& files, const ReadOptions& options, const LabelNames& known,
                             const LabelNames& assumed);

}  // namespace interlock
