#include "neural/encoders/config.h"

#include <nlohmann/json.hpp>
#include <sstream>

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
  if (keys.position_buckets != nullptr) size(keys.position_buckets, config.position_buckets, 65'536);
  size(keys.width, config.width, 8192);
  size(keys.layers, config.layers, 256);
  size(keys.heads, config.heads, 256);
  size(keys.feed_forward, config.feed_forward, 65'536);
  rate("layer_norm_eps", config.norm_epsilon);
  rate(keys.hidden_dropout, config.hidden_dropout);
  rate(keys.attention_dropout, config.attention_dropout);
  rate(keys.head_dropout, config.head_dropout);
}

constexpr const char* kWindowKey = "label_attention_window";

// Transformers takes a list of choices also as one string, "a|b", and in any order.
Json comparable(Json value, const Json& supported) {
  if (supported.is_array() && value.is_string()) {
    std::istringstream text(value.get<std::string>());
    value = Json::array();
    for (std::string choice; std::getline(text, choice, '|');) value.push_back(choice);
  }
  return value.is_array() && std::ranges::is_permutation(value, supported) ? supported : value;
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
    throw InputError(where, "model_type is {}; the encoder must be bert (which MiniLM is), distilbert or deberta-v2",
                     field("model_type").dump());
  }
  const Json stated = Json::parse(config.family->stated_settings);
  Json settings = Json::parse(config.family->usual_settings);
  settings.update(stated);
  for (const auto& [key, supported] : settings.items()) {
    const Json value = field(key.c_str());
    if ((!value.is_null() || stated.contains(key)) && comparable(value, supported) != supported) {
      throw InputError(where, "{} is {}, and only {} is supported", key, value.dump(), supported.dump());
    }
  }

  const auto read_size = [&](const char* key, std::int64_t& value, std::int64_t limit) {
    value = field(key).is_number_integer() ? field(key).get<std::int64_t>() : 0;
    if (value < 1 || value > limit) throw InputError(where, "{} must be a whole number from 1 to {}", key, limit);
  };
  config.norm_epsilon = config.family->norm_epsilon;
  for_each_field(config, read_size, [&](const char* key, double& value) {
    if (field(key).is_null()) return;
    value = field(key).is_number() ? field(key).get<double>() : -1;
    if (value < 0 || value >= 1) throw InputError(where, "{} must be at least 0 and under 1", key);
  });
  if (field(config.family->keys.head_dropout).is_null()) config.head_dropout = config.hidden_dropout;
  if (config.width % config.heads != 0) throw InputError(where, "the number of heads must divide the hidden size");
  if (config.position_buckets == 1 || config.position_buckets / 2 >= std::max<std::int64_t>(1, config.positions - 1))
    throw InputError(where, "position_buckets must be at least 2, and under twice max_position_embeddings");
  if (json.contains(kWindowKey)) read_size(kWindowKey, config.window, config.positions);
  if (config.window > 0 && config.window < kFewestTokens)
    throw InputError(where, "{} must be at least {}", kWindowKey, kFewestTokens);
  return config;
}

void write_config(const Path& folder, const EncoderConfig& config, const std::vector<std::string>& labels) {
  const std::string kind = config.window > 0 ? "Model" : "ForSequenceClassification";
  Json json{{"model_type", config.family->model_type},
            {"architectures", Json::array({config.family->class_name + kind})},
            {"problem_type", "multi_label_classification"}};
  json.update(Json::parse(config.family->stated_settings));
  if (config.window > 0) json[kWindowKey] = config.window;
  const auto write = [&](const char* key, auto value, auto... /*limit*/) { json[key] = value; };
  for_each_field(config, write, write);
  for (std::size_t i = 0; i < labels.size(); ++i) json["id2label"][std::to_string(i)] = labels[i];
  write_file(folder / kConfigFile, json.dump(2) + "\n");
}

}  // namespace interlock
