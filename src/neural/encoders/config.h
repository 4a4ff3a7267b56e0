#pragma once

#include <string>
#include <vector>

#include "base/files.h"
#include "neural/encoders/family.h"

namespace interlock {

inline constexpr const char* kConfigFile = "config.json";
inline constexpr const char* kWeightsFile = "model.safetensors";
inline constexpr const char* kTorchWeightsFile = "pytorch_model.bin";
inline constexpr std::int64_t kFewestTokens = 3;  // The two special ones and a word.
// Starts the names of the weights that label attention adds to an encoder.
inline constexpr std::string_view kLabelAttention = "label_attention.";

struct EncoderConfig {
  const Family* family = nullptr;
  std::int64_t vocabulary = 0;
  std::int64_t positions = 0;
  std::int64_t token_types = 0;
  std::int64_t width = 0;
  std::int64_t layers = 0;
  std::int64_t heads = 0;
  std::int64_t feed_forward = 0;
  double norm_epsilon = 1e-12;
  double hidden_dropout = 0.1;
  double attention_dropout = 0.1;
  double head_dropout = 0.1;
  std::int64_t position_buckets = 0;  // On either side of a query, where positions are relative.
  std::int64_t window = 0;            // Tokens that are read together under label attention, or 0 without it.
};

// Reads Transformers' config.json in `folder`. Refuses, by name, a model that our forward pass would get wrong.
EncoderConfig read_config(const Path& folder);

// Writes the config.json of a Transformers classifier with these labels, or under label attention of its encoder.
void write_config(const Path& folder, const EncoderConfig& config, const std::vector<std::string>& labels);

}  // namespace interlock
