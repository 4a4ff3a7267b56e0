#include "text/recipes/recipe.h"

#include <algorithm>
#include <cmath>

#include "base/option_checks.h"

namespace interlock {

std::string choose_encoder(const TrainOptions& options, Hardware hardware) {
  if (!options.encoder.empty()) return options.encoder;
  return hardware == Hardware::cpu && !options.follows_paper() ? "sentence-transformers/all-MiniLM-L6-v2"
                                                               : "distilbert/distilbert-base-uncased";
}

TrainOptions suited_to(TrainOptions options, const EncoderConfig& pretrained, std::size_t examples) {
  const auto positions = static_cast<int>(pretrained.positions);
  require_within("layers", options.layers, 1, static_cast<double>(pretrained.layers));
  require_within("window", options.window, kFewestTokens, positions);
  if (options.follows_paper()) {
    options.max_tokens = options.max_tokens.value_or(std::min(512, positions));
    options.epochs = options.epochs.value_or(6);
    options.learning_rate = options.learning_rate.value_or(3e-5);
    return options;
  }
  options.window = options.window.value_or(std::min(128, positions));
  // A small set gets more epochs, since new weights need some hundreds of steps.
  options.epochs = options.epochs.value_or(std::clamp(static_cast<int>(400 * options.batch_size / examples), 4, 12));
  // Wider encoders need lower rates, and one that has lost layers has more to learn.
  const auto layers = static_cast<double>(pretrained.layers);
  options.learning_rate =
      options.learning_rate.value_or(1.5e-4 * std::pow(384.0 / static_cast<double>(pretrained.width), 1.5) *
                                     std::sqrt(layers / options.layers.value_or(static_cast<int>(layers))));
  return options;
}

EncoderConfig as_trained(EncoderConfig pretrained, const TrainOptions& options) {
  pretrained.window = options.window.value_or(0);
  pretrained.layers = options.layers.value_or(pretrained.layers);
  return pretrained;
}

Schedule schedule_of(const TrainOptions& options) {
  return {.epochs = options.epochs.value_or(1),
          .batch_size = options.batch_size,
          .learning_rate = options.learning_rate.value_or(0),
          .warmup = options.warmup,
          .weight_decay = options.weight_decay,
          .clip = options.clip,
          .patience = options.patience,
          .seed = static_cast<std::uint64_t>(options.seed),
          .steps = options.steps.value_or(0)};
}

// Label attention is new, and a word's embedding learns only in the steps that have the word.
double rate_factor(const std::string& weight, const EncoderConfig& trained) {
  if (trained.window == 0) return 1;
  return weight.starts_with(kLabelAttention) || weight.ends_with("word_embeddings.weight") ? 5 : 1;
}

}  // namespace interlock
