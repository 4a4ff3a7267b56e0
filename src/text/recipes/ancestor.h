#pragma once

#include "data/reports/label_names.h"
#include "stats/platt.h"
#include "text/model.h"
#include "text/recipes/options.h"
#include "text/scorers/blend.h"

namespace interlock {

// A model that training continues from, taken apart.
struct Ancestor {
  // `names` renames its labels and drops some. Throws an InputError if that would merge two.
  Ancestor(const Path& source, ReadableNames names, const DeviceOptions& device = {});

  // The given options, with the model's own architecture and recipe, and a gentle schedule where none is given.
  // Throws an InputError for an option that would change the architecture.
  TrainOptions continued(TrainOptions given, std::size_t new_reports) const;
  // Its rules, but for those on a dropped label, and then the further ones. A further rule replaces its like.
  Rules rules_with(const Rules& further, const Progress& progress) const;
  // The provenance of a descendant, with a hash of this model in it.
  std::string noted_in(const std::string& provenance) const;

  Path folder;
  TextModel model;
  ReadableNames readable;
  LabelNames labels;                 // Those that stay, renamed.
  std::vector<std::size_t> columns;  // Of those in the model.
  // Each with the calibrator that follows it. One that the model lacks has no scorer.
  BlendScorer::Part ngrams;
  BlendScorer::Part transformer;
  BlendWeights blend;
  bool predicts_in_int8 = false;
  std::string revision;  // Of the encoder that it began as.
};

}  // namespace interlock
