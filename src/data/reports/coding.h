#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/labels.h"
#include "base/progress.h"
#include "data/reports/reports.h"

namespace interlock {

// A label that rules added or removed.
struct RuleChange {
  std::size_t label = 0;
  std::vector<std::string> rules;
};

// A model's answers. The matrices are [reports, labels].
struct Predictions {
  Matrix<float> scores;
  LabelMatrix labels;
  std::vector<std::vector<RuleChange>> changes;  // By report, or empty if no rule applies.
};

struct Coder {
  LabelNames names;
  std::function<Predictions(std::span<const std::string> texts)> predict;
  bool applies_rules = false;
  bool reads_features = false;  // Of ARFF files, and no narratives.
};

struct CodingResult {
  std::size_t documents = 0;     // Rows written.
  std::size_t without_text = 0;  // Of those, the rows that got no answer because they have no text.
};

// Streams every row of `files` to `output` (.jsonl or .csv), in order, with its own columns and the coder's answer.
// What was skipped or left unanswered goes to `progress.note`.
CodingResult code_reports(const std::vector<Path>& files, const ReadOptions& options, const Coder& coder,
                          const Path& output, const Progress& progress);

}  // namespace interlock
