#pragma once

#include "base/json.h"
#include "base/progress.h"
#include "data/reports/reports.h"
#include "logic/rules/rules.h"

namespace interlock {

// A label that a report probably lacks, or probably should not have.
struct DoubtedLabel {
  std::size_t label = 0;
  bool missing = false;
  float score = 0;  // As it was given.
  double doubt = 0;
};

struct Suspect {
  std::size_t row = 0;
  double doubt = 0;                  // That of its first label: from 0 to 1, and 1 if a hard rule is broken.
  std::vector<DoubtedLabel> labels;  // The most doubtful first. None only if no label of the report is known.
  std::vector<std::size_t> broken_rules;
};

// [reports, labels]: calibrated probabilities, each from n-grams that were fitted without that report or a copy of it.
Matrix<float> out_of_fold_scores(const Reports& reports, int seed = 0, const Progress& progress = {});

// Every report, the most doubtful first. `scores` are probabilities from a model that did not learn the report.
// A label is judged by its score, by how it goes with the report's other labels, and by the rules that it breaks.
// Throws an InputError if a rule has a label that `names` lacks.
std::vector<Suspect> rank_suspects(const Matrix<float>& scores, const LabelMatrix& given, const LabelNames& names,
                                   const Rules& rules = {});

Json suspects_json(std::span<const Suspect> suspects, const Reports& reports, const Rules& rules);

// A spreadsheet, with the reports' text.
std::string suspects_csv(std::span<const Suspect> suspects, const Reports& reports, const Rules& rules);

}  // namespace interlock
