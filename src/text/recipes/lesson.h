#pragma once

#include "base/progress.h"
#include "data/reports/reports.h"
#include "text/recipes/options.h"

namespace interlock {

class Inheritance;

// What a model learns from, whichever scorer it has. Rows are those of the reports that it was made from.
struct Lesson {
  std::vector<std::size_t> training_rows;
  std::vector<std::size_t> validation_rows;
  std::vector<std::size_t> holdout_rows;
  std::string holdout_from;  // Such as "2024-03", if those are the newest months.
  // The validation rows are then the training rows too, each scored by a model that was fitted without it.
  bool cross_validates = false;
  Rules rules;  // The expert's, then those mined from the training rows.
  // The training rows, then the copies that augmentation made: each one's report, and its labels.
  std::vector<std::size_t> examples;
  LabelMatrix targets;
};

// Splits first, so that mining and augmentation see the training rows alone. Reports with the same text stay together.
// Throws an InputError for a rule with an unknown label, a label that is never known to be absent, or too few reports.
// No report that an inherited model has seen is held out.
Lesson prepare_lesson(const Reports& reports, const Rules& expert, const TrainOptions& options,
                      const Progress& progress = {}, const Inheritance* inheritance = nullptr);

// With the held-out rows learned too. Their examples come last.
Lesson with_holdout(Lesson lesson, const Reports& reports, const TrainOptions& options);

// With the validation rows after the training rows, and all of them cross-validated.
Lesson cross_validating(Lesson lesson, const Reports& reports);

}  // namespace interlock
