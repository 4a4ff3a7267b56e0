#pragma once

#include <optional>

#include "text/evaluate.h"
#include "text/recipes/lesson.h"

namespace interlock {

struct Training {
  TextModel model;
  Lesson lesson;
  History history;
  std::optional<Evaluation> holdout;  // On reports that chose no weight, rule, epoch or threshold, if there are any.
  bool learned_holdout = false;       // After those were scored.
};

// Splits the reports, mines and augments, fits a scorer, tunes the decisions, and scores the held-out reports.
// Under the default recipe, the model then learns those too.
// Throws a Failure if training diverges or gives a model that ignores its input.
Training train_text_model(const Reports& reports, const Rules& rules, const TrainOptions& given,
                          const DeviceOptions& device = {}, const Checkpoints& checkpoints = {},
                          const Progress& progress = {});

struct Ancestor;

// The same, but starting from a model. The new one has its labels and the reports', and its rules and these.
Training continue_text_model(const Ancestor& ancestor, const Reports& reports, const Rules& rules,
                             const TrainOptions& given, const DeviceOptions& device = {},
                             const Checkpoints& checkpoints = {}, const Progress& progress = {});

// The keys of `evaluation_json` for the held-out reports, and how training went.
Json training_json(const Training& training);

}  // namespace interlock
