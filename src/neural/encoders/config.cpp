#include "neural/encoders/config.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "store/json_file.h"

namespace interlock {
namespace {

// Calls `size(key, value, limit)` or `rate(key, value)` for each number of the configuration.
void for_each_field(auto& config, auto&& size, auto&& rate) {
  const auto& keys = config.family->keys;
  size("vocab_size", config.vocabulary, 10'000'000);
  size("max_position_embeddings", config.positions, 65'536);
  if (keys.token_types != nullptr) size(keys.token_types, config.token_types, 1024);
  size(keys.width, config.width, 8192);
  size(keys.layers, config.layers, 256);
  size(keys.heads, config.heads, 256);
  size(keys.feed_forward, config.feed_forward, 65'536);
  rate("layer_norm_eps", config.norm_epsilon);
  rate(keys.hidden_dropout, config.hidden_dropout);
  rate(keys.attention_dropout, config.attention_dropout);
  rate(keys.head_dropout, config.head_dropout);
}

}  // namespace

EncoderConfig read_config(const Path& folder) {
  const Location where{folder / kConfigFile};
  const Json json = read_json(where.file);
  const auto field = [&](const char* key) { return json.contains(key) ? json[key] : Json(); };

  EncoderConfig config;
  for (const Family& family : families()) {
    if (field("model_type") == family.model_type) config.family = &family;
  }
  if (config.family == nullptr) {
    throw InputError(where, "model_type is {}; the encoder must be bert (which MiniLM is) or distilbert",
                     field("model_type").dump());
  }
  const std::pair<const char*, Json> fixed[] = {
      {config.family->keys.activation, "gelu"}, {"position_embedding_type", "absolute"}, {"is_decoder", false}};
  for (const auto& [key, supported] : fixed) {
    if (!field(key).is_null() && field(key) != supported) {
      throw InputError(where, "{} is {}, and only {} is supported", key, field(key).dump(), supported.dump());
    }
  }

  for_each_field(
      config,
      [&](const char* key, std::int64_t& value, std::int64_t limit) {
        value = field(key).is_number_integer() ? field(key).get<std::int64_t>() : 0;
        if (value < 1 || value > limit) throw InputError(where, "{} must be a whole number from 1 to {}", key, limit);
      },
      [&](const char* key, double& value) {
        if (field(key).is_null()) return;
        value = field(key).is_number() ? field(key).get<double>() : -1;
        if (value < 0 || value >= 1) throw InputError(where, "{} must be at least 0 and under 1", key);
      });
  if (field(config.family->keys.head_dropout).is_null()) config.head_dropout = config.hidden_dropout;
  if (config.width % config.heads != 0) throw InputError(where, "the number of heads must divide the hidden size");
  return config;
}

void write_config(const Path& folder, const EncoderConfig& config, const std::vector<std::string>& labels) {
  Json json{{"model_type", config.family->model_type},
            {"architectures", Json::array({config.family->architecture})},
            {"problem_type", "multi_label_classification"}};
  const auto write = [&](const char* key, auto value, auto... /*limit*/) { json[key] = value; };
  for_each_field(config, write, write);
  for (std::size_t i = 0; i < labels.size(); ++i) json["id2label"][std::to_string(i)] = labels[i];
  write_file(folder / kConfigFile, json.dump(2) + "\n");
}

}  // namespace interlock
