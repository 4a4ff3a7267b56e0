#include "text/recipes/options.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/option_checks.h"

namespace interlock {

void check_options(const TrainOptions& options) {
  require_one_of("recipe", options.recipe, {"default", "paper"});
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

Json options_json(TrainOptions options) {
  Json json;
  options.describe([&](const char* name, const auto& value, const char* /*help*/) { json[name] = value; });
  return json;
}

}  // namespace interlock
