#include "text/recipes/recipe.h"

#include <algorithm>
#include <cmath>

namespace interlock {
namespace {

bool saves_time(const TrainOptions& options, Hardware hardware) {
  return hardware == Hardware::cpu && !options.follows_paper();
}

}  // namespace

std::string choose_encoder(const TrainOptions& options, Hardware hardware) {
  if (!options.encoder.empty()) return options.encoder;
  return saves_time(options, hardware) ? "sentence-transformers/all-MiniLM-L6-v2"
                                       : "distilbert/distilbert-base-uncased";
}

int choose_max_tokens(const TrainOptions& options, Hardware hardware, const EncoderConfig& config) {
  return options.max_tokens.value_or(
      std::min(saves_time(options, hardware) ? 256 : 512, static_cast<int>(config.positions)));
}

Schedule choose_schedule(const TrainOptions& options, const EncoderConfig& config, std::size_t examples) {
  // A small set gets more epochs, since a new output layer needs some hundreds of steps.
  const int epochs = std::clamp(static_cast<int>(400 * options.batch_size / examples), 4, 12);
  // Wider encoders need lower rates: 1.5e-4 for MiniLM, and about 5e-5 for DistilBERT and BERT.
  const double rate = 1.5e-4 * std::pow(384.0 / static_cast<double>(config.width), 1.5);
  return {.epochs = options.epochs.value_or(options.follows_paper() ? 6 : epochs),
          .batch_size = options.batch_size,
          .learning_rate = options.learning_rate.value_or(options.follows_paper() ? 3e-5 : rate),
          .warmup = options.warmup,
          .weight_decay = options.weight_decay,
          .clip = options.clip,
          .patience = options.patience,
          .seed = static_cast<std::uint64_t>(options.seed)};
}

}  // namespace interlock
