#include "text/export.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "neural/encoders/config.h"
#include "neural/tokenizers/tokenizer.h"
#include "store/folder/manifest.h"
#include "store/weights/safetensors.h"
#include "text/scorers/load.h"

namespace interlock {
namespace {

namespace fs = std::filesystem;

constexpr const char* kKind = "export";
constexpr const char* kHeadFile = "label_attention.safetensors";
constexpr const char* kTokenizerConfigFile = "tokenizer_config.json";

// Null if there is none.
Json transformer_in(const Json& scorer) {
  if (scorer.at("kind") == kTransformerKind) return scorer;
  for (const Json& part : scorer.value("parts", Json::array())) {
    if (part.at("scorer").at("kind") == kTransformerKind) return part.at("scorer");
  }
  return {};
}

// Label attention gets a file of its own, since Transformers has no class for it.
void write_weights(const Path& model, const Path& folder) {
  TensorFile encoder = read_safetensors(model / kWeightsFile);
  TensorFile head{.metadata = encoder.metadata};
  for (const auto& [name, tensor] : encoder.tensors) {
    if (name.starts_with(kLabelAttention)) head.tensors[name.substr(kLabelAttention.size())] = tensor;
  }
  std::erase_if(encoder.tensors, [](const auto& entry) { return entry.first.starts_with(kLabelAttention); });
  write_safetensors(folder / kWeightsFile, encoder);
  if (!head.tensors.empty()) write_safetensors(folder / kHeadFile, head);
}

void require_replaceable(const Path& folder) try {
  if (!model_files(folder).empty()) read_model(folder, kKind);
} catch (const InputError&) {
  throw InputError(Location{folder}, "this holds a model, or an export that was changed; choose another folder");
}

}  // namespace

Json export_encoder(const Path& model, const Path& folder, Overwrite overwrite) try {
  const Json contents = read_model(model, "text");
  const Json settings = transformer_in(contents.at("scorer"));
  if (settings.is_null())
    throw InputError(Location{model}, "this model has only n-grams, which Transformers cannot load");
  require_replaceable(folder);
  check_model_target(folder, overwrite);

  const EncoderConfig config = read_config(model);
  Json json{{"loader", config.window > 0 ? "AutoModel" : "AutoModelForSequenceClassification"},
            {"max_tokens", settings.at("max_tokens")},
            {"window", config.window},
            {"norm_epsilon", config.norm_epsilon},
            {"whole", contents.at("scorer") == settings}};
  for (const Json& label : contents.at("labels")) json["labels"].push_back(label.at("name"));
  write_model(folder, overwrite, kKind, json, [&](const Path& staging) {
    write_file(staging / kConfigFile, read_file(model / kConfigFile));
    write_weights(model, staging);
    const std::set<std::string> files = model_files(model);
    for (const char* name : kTokenizerFiles) {
      if (files.contains(name)) write_file(staging / name, read_file(model / name));
    }
    // So that `truncation=True` cuts a report where Interlock does.
    Json tokenizer = Json::parse(read_file(staging / kTokenizerConfigFile));
    tokenizer["model_max_length"] = settings.at("max_tokens");
    write_file(staging / kTokenizerConfigFile, tokenizer.dump(2) + "\n");
  });
  return json;
} catch (const Json::exception& error) {
  throw InputError(Location{model}, "the manifest is malformed: {}", error.what());
}

}  // namespace interlock
