#include "text/scorers/transformer.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/parallel.h"
#include "neural/encoders/predict.h"
#include "neural/encoders/weights.h"
#include "text/scorers/load.h"

namespace interlock {

ReportTokenizer::ReportTokenizer(const Path& folder, const EncoderConfig& config, std::int64_t max_tokens)
    : tokenizer_(load_tokenizer(folder)), max_tokens_(max_tokens) {
  const std::int64_t most = config.window > 0 ? kWholeReport : config.positions;
  if (max_tokens < kFewestTokens || max_tokens > most) {
    throw InputError("--max-tokens is {}; this encoder takes from {} to {}", max_tokens, kFewestTokens, most);
  }
  if (std::cmp_greater(tokenizer_->size(), config.vocabulary)) {
    throw InputError(Location{folder}, "the tokenizer has {} tokens, but the encoder only {}", tokenizer_->size(),
                     config.vocabulary);
  }
}

std::vector<Encoding> ReportTokenizer::encode(std::span<const std::string> texts) const {
  std::vector<Encoding> encodings(texts.size());
  parallel_for(std::ssize(texts), [&](std::int64_t i) { encodings[i] = tokenizer_->encode(texts[i], max_tokens_); });
  return encodings;
}

std::vector<Tokens> tokens_of(const std::vector<Encoding>& encodings) {
  std::vector<Tokens> tokens;
  tokens.reserve(encodings.size());
  for (const Encoding& encoding : encodings) tokens.emplace_back(encoding.ids);
  return tokens;
}

TransformerScorer::TransformerScorer(ReportTokenizer tokenizer, const Classifier& classifier,
                                     const DeviceOptions& device, Use use)
    : tokenizer_(std::move(tokenizer)), classifier_(classifier.frozen(make_ops(device, use))), use_(use) {}

Matrix<float> TransformerScorer::logits(std::span<const std::string> texts, const Progress& progress) const {
  return predict_logits(classifier_, tokens_of(tokenizer_.encode(texts)), progress);
}

Json TransformerScorer::settings() const {
  return {
      {"kind", kTransformerKind}, {"max_tokens", tokenizer_.max_tokens()}, {"int8", use_ == Use::tolerant_prediction}};
}

void TransformerScorer::save(const Path& folder, const LabelNames& labels) const {
  save_classifier(folder, classifier_, labels.list());
  tokenizer_.tokenizer().save(folder);
}

std::shared_ptr<const Scorer> load_transformer(const Path& folder, const Json& settings, std::size_t labels,
                                               const DeviceOptions& device) {
  const EncoderConfig config = read_config(folder);
  const Classifier classifier(config, static_cast<std::int64_t>(labels), stored_weights(folder),
                              make_ops(device, Use::prediction));
  return std::make_shared<TransformerScorer>(
      ReportTokenizer(folder, config, settings.at("max_tokens")), classifier, device,
      settings.value("int8", false) ? Use::tolerant_prediction : Use::prediction);
}

}  // namespace interlock
