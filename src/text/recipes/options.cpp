#include "text/recipes/options.h"

#include <nlohmann/json.hpp>

#include "base/duration.h"
#include "base/error.h"
#include "base/option_checks.h"

namespace interlock {

void check_options(const TrainOptions& options) {
  require_one_of("recipe", options.recipe, {"default", "paper"});
  require_one_of("rule-loss", options.rule_loss, {"fuzzy", "semantic", "solver"});
  if (options.uses_ngrams() && (options.speaks_of_transformer() || options.blend == true)) {
    throw InputError(
        "--max-tokens, --window, --layers, --steps, --learning-rate and --blend have no effect on n-grams");
  }
  if (options.follows_paper() && (!options.budget.empty() || options.blend == true))
    throw InputError("--recipe paper takes no --budget and no --blend");
  if (!options.budget.empty()) parse_duration("budget", options.budget);
  if (!options.mine && options.mining != MiningOptions()) {
    throw InputError("--min-confidence, --min-lift and --min-support have no effect without --mine");
  }
  require_within("epochs", options.epochs, 1, 10'000);
  require_within("steps", options.steps, 1, 1e9);
  require_within("learning-rate", options.learning_rate, 1e-12, 1e12);
  require_within("batch-size", options.batch_size, 1, 4096);
  require_within("warmup", options.warmup, 0, 1);
  require_within("weight-decay", options.weight_decay, 0, 1000);
  require_within("clip", options.clip, 0, 1e12);
  require_within("patience", options.patience, 0, 10'000);
  require_within("beta", options.beta, 0, 1000);
  require_within("validation", options.validation, 0.001, 0.5);
  require_within("holdout", options.holdout, 0, 0.4);
}

TrainOptions with_defaults(TrainOptions options, const Reports& reports) {
  if (reports.are_features && options.encoder.empty()) options.encoder = "ngram";
  if (reports.are_features && !options.uses_ngrams())
    throw InputError("an ARFF file has no text for a transformer; use --encoder ngram");
  const bool as_paper = options.follows_paper();
  options.class_weights = options.class_weights.value_or(as_paper);
  options.augment = options.augment.value_or(as_paper);
  options.beta = options.beta.value_or(as_paper || !options.rule_loss.empty() ? 0.9 : 0);
  if (options.rule_loss.empty()) options.rule_loss = "fuzzy";
  // A blend's three weights need few reports, and each that is set aside is one that the transformer lacks.
  constexpr double kEnoughReports = 500;
  const double share = options.blends() && options.min_recall.empty()
                           ? std::clamp(kEnoughReports / static_cast<double>(reports.size()), 0.001, kUsualShare)
                           : kUsualShare;
  options.validation = options.validation.value_or(share);
  options.holdout = options.holdout.value_or(share);
  return options;
}

Json options_json(TrainOptions options) {
  Json json;
  options.describe([&](const char* name, const auto& value, const char* /*help*/) {
    if (!Json(value).is_null()) json[name] = value;
  });
  if (options.budget.empty()) json.erase("budget");
  return json;
}

}  // namespace interlock
