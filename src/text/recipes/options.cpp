#include "text/recipes/options.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/option_checks.h"

namespace interlock {

void check_options(const TrainOptions& options) {
  require_one_of("recipe", options.recipe, {"default", "paper"});
  require_one_of("rule-loss", options.rule_loss, {"fuzzy", "semantic", "solver"});
  if (options.uses_ngrams() && (options.max_tokens || options.learning_rate)) {
    throw InputError("--max-tokens and --learning-rate have no effect on n-grams");
  }
  if (!options.mine && options.mining != MiningOptions()) {
    throw InputError("--min-confidence, --min-lift and --min-support have no effect without --mine");
  }
  require_within("epochs", options.epochs, 1, 10'000);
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

TrainOptions with_defaults(TrainOptions options, bool reads_features) {
  if (reads_features && options.encoder.empty()) options.encoder = "ngram";
  if (reads_features && !options.uses_ngrams())
    throw InputError("an ARFF file has no text for a transformer; use --encoder ngram");
  const bool as_paper = options.follows_paper() || !options.uses_ngrams();
  options.class_weights = options.class_weights.value_or(as_paper);
  options.augment = options.augment.value_or(as_paper);
  options.beta = options.beta.value_or(as_paper || options.rule_loss != "fuzzy" ? 0.9 : 0);
  return options;
}

Json options_json(TrainOptions options) {
  Json json;
  options.describe([&](const char* name, const auto& value, const char* /*help*/) { json[name] = value; });
  return json;
}

}  // namespace interlock
