#pragma once

#include "logic/asp/audit.h"
#include "stats/bootstrap.h"
#include "stats/metrics.h"
#include "stats/reliability.h"
#include "text/evaluate_options.h"
#include "text/model.h"

namespace interlock {

struct Evaluation {
  std::vector<std::string> ids;             // Of the reports that were scored.
  std::size_t trained_on = 0;               // Reports that were left out because the model has seen them.
  std::vector<std::string> missing_labels;  // Labels of the data that the model lacks, and that are not scored.
  std::vector<std::size_t> rows;            // Of the reports that were scored.
  LabelMatrix truth;                        // Theirs,
  Predictions predictions;                  // and the model's answers.
  Scores scores;                            // Over the model's labels.
  F1Intervals intervals;
  Reliability reliability;
  std::size_t rule_changes = 0;  // Labels that rules added or removed.
  Audit audit;                   // Of the predictions,
  Audit gold_audit;              // and of the true labels, under the model's rules.
};

// Throws an InputError if no report is left, or if the data has none of the model's labels.
Evaluation evaluate(const TextModel& model, const Reports& reports, const EvaluateOptions& options = {},
                    const Progress& progress = {});

Json evaluation_json(const Evaluation& evaluation, const TextModel& model);

}  // namespace interlock
