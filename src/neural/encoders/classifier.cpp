#include "neural/encoders/classifier.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/embedding.h>
#include <ATen/ops/tensor.h>
#include <fmt/format.h>

#include <numeric>

namespace interlock {

Classifier::Classifier(const EncoderConfig& config, std::int64_t labels, const WeightSource& source,
                       std::shared_ptr<const Ops> ops)
    : config_(config), ops_(std::move(ops)) {
  const std::int64_t width = config.width;
  const auto weight = [&](const std::string& name, at::IntArrayRef shape) {
    return weights_[name] = source(name, shape).to(ops_->device()).set_requires_grad(true);
  };
  const auto linear = [&](const std::string& name, std::int64_t outputs, std::int64_t inputs) {
    return Linear{weight(name + ".weight", {outputs, inputs}), weight(name + ".bias", {outputs})};
  };
  const auto norm = [&](const std::string& name) {
    return Norm{weight(name + ".weight", {width}), weight(name + ".bias", {width}), config.norm_epsilon};
  };

  const std::string embeddings = fmt::format("{}.embeddings.", config.family->model_type);
  words_ = weight(embeddings + "word_embeddings.weight", {config.vocabulary, width});
  positions_ = weight(embeddings + "position_embeddings.weight", {config.positions, width});
  if (config.token_types > 0) {
    token_types_ = weight(embeddings + "token_type_embeddings.weight", {config.token_types, width});
  }
  embedding_norm_ = norm(embeddings + "LayerNorm");

  const auto& names = config.family->names;
  for (std::int64_t i = 0; i < config.layers; ++i) {
    const std::string layer = fmt::format("{}.{}.", names.layers, i);
    layers_.push_back({.query = linear(layer + names.query, width, width),
                       .key = linear(layer + names.key, width, width),
                       .value = linear(layer + names.value, width, width),
                       .attention_output = linear(layer + names.attention_output, width, width),
                       .expand = linear(layer + names.expand, config.feed_forward, width),
                       .contract = linear(layer + names.contract, width, config.feed_forward),
                       .attention_norm = norm(layer + names.attention_norm),
                       .output_norm = norm(layer + names.output_norm)});
  }
  pooler_ = linear(names.pooler, width, width);
  output_ = linear("classifier", labels, width);
}

Tensor Classifier::embed(std::span<const Tokens> reports) const {
  std::vector<std::int64_t> ids;
  std::vector<std::int64_t> places;
  for (const Tokens tokens : reports) {
    if (tokens.empty() || std::ssize(tokens) > config_.positions) {
      throw std::invalid_argument("a report must have from one token to as many as the encoder has positions");
    }
    ids.insert(ids.end(), tokens.begin(), tokens.end());
    for (std::int64_t place = 0; place < std::ssize(tokens); ++place) places.push_back(place);
  }
  const auto indices = [&](const std::vector<std::int64_t>& values) {
    return at::tensor(values, at::kLong).to(ops_->device());
  };
  const Tensor words = at::embedding(words_, indices(ids), /*padding_idx=*/-1, /*scale_grad_by_freq=*/false,
                                     /*sparse=*/true);
  const Tensor positions = token_types_.defined() ? positions_ + token_types_[0] : positions_;
  return ops_->add_norm(words, at::embedding(positions, indices(places)), embedding_norm_, {});
}

Tensor Classifier::logits(std::span<const Tokens> reports, std::optional<Random> noise) const {
  const Ops& ops = *ops_;
  const auto dropout = [&](double rate) { return noise ? Dropout{rate, Random(noise->next())} : Dropout{}; };
  const double output_rate = config_.family->drops_attention_output ? config_.hidden_dropout : 0;

  std::vector<std::int32_t> starts{0};
  for (const Tokens tokens : reports) starts.push_back(starts.back() + static_cast<std::int32_t>(tokens.size()));
  const Segments every_token(starts, ops.device());
  std::iota(starts.begin(), starts.end(), 0);
  const Segments first_token(starts, ops.device());

  Tensor x = ops.drop(embed(reports), dropout(config_.hidden_dropout));
  for (const Layer& layer : layers_) {
    const Tensor keys = ops.linear(x, layer.key);
    const Tensor values = ops.linear(x, layer.value);
    // Only a report's first position is classified, so the last layer computes no other.
    const bool last = &layer == &layers_.back();
    if (last) x = x.index_select(0, every_token.offsets.slice(0, 0, -1));
    const Tensor mixed = ops.attention(
        {ops.linear(x, layer.query), keys, values, last ? first_token : every_token, every_token, config_.heads},
        dropout(config_.attention_dropout));
    x = ops.add_norm(ops.linear(mixed, layer.attention_output), x, layer.attention_norm, dropout(output_rate));
    const Tensor expanded = ops.activate(ops.linear(x, layer.expand), Activation::gelu);
    x = ops.add_norm(ops.linear(expanded, layer.contract), x, layer.output_norm, dropout(config_.hidden_dropout));
  }
  const Tensor pooled = ops.activate(ops.linear(x, pooler_), config_.family->pooler_activation);
  return ops.linear(ops.drop(pooled, dropout(config_.head_dropout)), output_).to(at::kFloat);
}

Classifier Classifier::frozen(std::shared_ptr<const Ops> ops) const {
  Classifier copy = *this;
  for (Layer& layer : copy.layers_) {
    for (Linear* part :
         {&layer.query, &layer.key, &layer.value, &layer.attention_output, &layer.expand, &layer.contract}) {
      *part = ops->freeze(*part);
    }
  }
  copy.pooler_ = ops->freeze(pooler_);
  copy.output_ = ops->freeze(output_);
  copy.ops_ = std::move(ops);
  return copy;
}

}  // namespace interlock
