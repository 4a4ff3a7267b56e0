#pragma once

#include <optional>
#include <string>

#include "base/json.h"
#include "data/reports/reports.h"
#include "logic/rules/mining.h"
#include "neural/training/schedule.h"

namespace interlock {

inline constexpr double kUsualShare = 0.1;  // Of the reports, to validate on and to hold out.

// Everything that decides which model training gives. The recipe fills in what is left empty.
struct TrainOptions {
  std::string recipe = "default";
  std::string encoder;
  std::string budget;
  std::optional<bool> blend;
  std::optional<int> max_tokens;
  std::optional<int> window;
  std::optional<int> layers;
  std::optional<int> epochs;
  std::optional<int> steps;
  std::optional<double> learning_rate;
  int batch_size = Schedule().batch_size;
  double warmup = Schedule().warmup;
  double weight_decay = Schedule().weight_decay;
  double clip = Schedule().clip;
  int patience = Schedule().patience;
  std::optional<bool> class_weights;
  std::optional<bool> augment;
  std::optional<double> beta;
  std::string rule_loss;
  bool tune_thresholds = true;
  std::optional<double> validation;
  std::optional<double> holdout;
  std::optional<bool> newest;
  int seed = 0;
  bool mine = false;
  MiningOptions mining;
  Path program;
  std::vector<std::string> min_recall;

  bool follows_paper() const { return recipe == "paper"; }
  bool uses_ngrams() const { return encoder == "ngram"; }
  bool blends() const { return !uses_ngrams() && blend.value_or(!follows_paper()); }
  bool speaks_of_transformer() const { return max_tokens || window || layers || steps || learning_rate; }

  void describe(auto&& option) {
    option("recipe", recipe, "default, which suits the machine, or paper, which follows NASP-T");
    option("encoder", encoder, "A Hugging Face name, name@revision, a folder, or ngram for a linear model");
    option("budget", budget, "Train the best model that fits this time, such as 10m or 2h");
    option("blend", blend, "Blend the transformer with n-grams");
    option("max_tokens", max_tokens, "How many tokens of a report a transformer reads; by default, all");
    option("window", window, "How many tokens it reads together, under an attention for each label");
    option("layers", layers, "Keep only this many of the encoder's first layers");
    option("epochs", epochs, "The most passes over the training reports");
    option("steps", steps, "The most steps, if those end before the epochs do");
    option("learning_rate", learning_rate, "AdamW's rate at the end of the warm-up");
    option("batch_size", batch_size, "Reports in a step");
    option("warmup", warmup, "The share of the steps over which the rate rises");
    option("weight_decay", weight_decay, "AdamW's decay of weight matrices");
    option("clip", clip, "The largest norm of a gradient; 0 for no limit");
    option("patience", patience, "Stop after this many epochs without a better validation F1; 0 runs them all");
    option("class_weights", class_weights, "Weight each label's positives by its negatives over its positives");
    option("augment", augment, "Repeat each report that breaks an implication, with the conclusion added");
    option("beta", beta, "The weight of the rule loss; 0 switches it off");
    option("rule_loss", rule_loss, "fuzzy as in the paper, semantic for the exact one, or solver");
    option("tune_thresholds", tune_thresholds,
           "Tune each label's threshold on the validation reports, or use 0.5 (on)");
    option("validation", validation, "The share of the reports that chooses the epoch and the thresholds");
    option("holdout", holdout, "The share of the reports that is scored before the model may learn it");
    option("newest", newest, "Hold out the newest months, where reports are dated");
    option("seed", seed, "Fixes the split, the new weights, the order of reports and dropout");
    option("mine", mine, "Mine rules from the training reports, and add them to --rules");
    mining.describe(option);
    option("program", program, "An ASP program over holds(\"Label\") that every answer must also satisfy");
    option("min_recall", min_recall, "LABEL=0.95 finds that share of the label's reports; repeat it for several");
  }
};

// Throws an InputError that names the first option that is out of range.
void check_options(const TrainOptions& options);

// With the choices made that do not depend on the machine. A list of features can only be read as n-grams.
TrainOptions with_defaults(TrainOptions options, const Reports& reports);

Json options_json(TrainOptions options);

}  // namespace interlock
