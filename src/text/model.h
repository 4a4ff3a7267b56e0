#pragma once

#include <memory>
#include <set>

#include "data/reports/coding.h"
#include "logic/asp/user_program.h"
#include "logic/rules/rules.h"
#include "neural/ops/device_options.h"
#include "store/folder/model_folder.h"
#include "text/decide/calibrator.h"
#include "text/decide/recall.h"
#include "text/scorers/scorer.h"

namespace interlock {

// A trained report classifier.
struct TextModel {
  std::shared_ptr<const Scorer> scorer;
  LabelNames labels;
  Calibrator calibrator;
  std::vector<float> thresholds;  // One for each label.
  Rules rules;
  std::vector<double> rule_costs;  // Of breaking each soft rule, in log odds. Empty if none counts.
  UserProgram program;
  std::vector<RecallGoal> recall_goals;
  std::set<std::uint64_t> seen;  // The `report_marks` of each report that chose a weight or a threshold.
  bool reads_features = false;
  std::vector<std::string> text_columns;  // That training was told to read, if any.
  std::string provenance;                 // JSON: the options, the encoder's revision and a hash of the data.
};

// For many calls, keep a Decider.
Predictions predict(const TextModel& model, std::span<const std::string> texts, const Progress& progress = {});

// Puts these in place of the model's soft rules. Its hard ones stay, and a soft one that it had keeps its cost.
void replace_rules(TextModel& model, Rules rules);

void save_text_model(const TextModel& model, const Path& folder, Overwrite overwrite);

// Throws an InputError if the folder is no whole text model.
TextModel load_text_model(const Path& folder, const DeviceOptions& device = {});

}  // namespace interlock
