#pragma once

#include <optional>
#include <string>

#include "base/json.h"
#include "logic/rules/mining.h"
#include "neural/training/schedule.h"

namespace interlock {

// Everything that decides which model training gives. The recipe fills in what is left empty.
struct TrainOptions {
  std::string recipe = "default";
  std::string encoder;
  std::optional<int> max_tokens;
  std::optional<int> epochs;
  std::optional<double> learning_rate;
  int batch_size = Schedule().batch_size;
  double warmup = Schedule().warmup;
  double weight_decay = Schedule().weight_decay;
  double clip = Schedule().clip;
  int patience = Schedule().patience;
  bool class_weights = true;
  bool augment = true;
  double beta = 0.9;
  bool tune_thresholds = true;
  double validation = 0.1;
  double holdout = 0.1;
  int seed = 0;
  bool mine = false;
  MiningOptions mining;

  void describe(auto&& option) {
    option("recipe", recipe, "default, which suits the machine, or paper, which follows NASP-T");
    option("encoder", encoder, "A Hugging Face name, name@revision, or a folder");
    option("max_tokens", max_tokens, "How many tokens of a report are read");
    option("epochs", epochs, "The most passes over the training reports");
    option("learning_rate", learning_rate, "AdamW's rate at the end of the warm-up");
    option("batch_size", batch_size, "Reports in a step");
    option("warmup", warmup, "The share of the steps over which the rate rises");
    option("weight_decay", weight_decay, "AdamW's decay of weight matrices");
    option("clip", clip, "The largest norm of a gradient; 0 for no limit");
    option("patience", patience, "Stop after this many epochs without a better validation F1; 0 runs them all");
    option("class_weights", class_weights, "Weight each label's positives by its negatives over its positives (on)");
    option("augment", augment, "Repeat each report that breaks an implication, with the conclusion added (on)");
    option("beta", beta, "The weight of the fuzzy rule loss; 0 switches it off");
    option("tune_thresholds", tune_thresholds,
           "Tune each label's threshold on the validation reports, or use 0.5 (on)");
    option("validation", validation, "The share of the reports that chooses the epoch and the thresholds");
    option("holdout", holdout, "The share of the reports that is kept for the final scores alone");
    option("seed", seed, "Fixes the split, the new weights, the order of reports and dropout");
    option("mine", mine, "Mine rules from the training reports, and add them to --rules");
    mining.describe(option);
  }
};

// Throws an InputError that names the first option that is out of range.
void check_options(const TrainOptions& options);

Json options_json(TrainOptions options);

}  // namespace interlock
