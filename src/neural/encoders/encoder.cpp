#include "neural/encoders/encoder.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/embedding.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros_like.h>
#include <fmt/format.h>

#include <numeric>

#include "neural/ops/disentangled.h"

namespace interlock {
namespace {

// DeBERTa's row for each distance from 1 - longest to longest - 1. Near ones have a row each, and far ones share rows
// on a logarithmic scale, which is computed in float32 as it was in pretraining.
Tensor bucket_rows(const EncoderConfig& config, std::int64_t longest) {
  const std::int64_t near = config.position_buckets / 2;
  const Tensor distances = at::arange(1 - longest, longest, at::kFloat);
  const Tensor scale = at::tensor({static_cast<float>(config.positions - 1) / static_cast<float>(near)}).log();
  const Tensor far = ((distances.abs() / near).log() / scale * (near - 1)).ceil() + near;
  const Tensor buckets = distances.where(distances.abs() <= near, far * distances.sign());
  return (buckets.to(at::kLong) + config.position_buckets).clamp(0, 2 * config.position_buckets - 1);
}

}  // namespace

Tensor WeightMaker::weight(const std::string& name, at::IntArrayRef shape) {
  return made[name] = source(name, shape).to(device).set_requires_grad(true);
}

Linear WeightMaker::linear(const std::string& name, std::int64_t outputs, std::int64_t inputs) {
  return {weight(name + ".weight", {outputs, inputs}), weight(name + ".bias", {outputs})};
}

Norm WeightMaker::norm(const std::string& name, const EncoderConfig& config) {
  return {weight(name + ".weight", {config.width}), weight(name + ".bias", {config.width}), config.norm_epsilon};
}

Tensor normalized(const Ops& ops, const Tensor& x, const Norm& norm) {
  return ops.add_norm(x, at::zeros_like(x), norm, {});
}

Encoder::Encoder(const EncoderConfig& config, WeightMaker& make) : config_(config) {
  const std::int64_t width = config.width;
  const auto& names = config.family->names;
  const std::string embeddings = fmt::format("{}.embeddings.", names.prefix);
  words_ = make.weight(embeddings + "word_embeddings.weight", {config.vocabulary, width});
  if (config.position_buckets > 0) {
    const std::string encoder = fmt::format("{}.encoder.", names.prefix);
    positions_ = make.weight(encoder + "rel_embeddings.weight", {2 * config.position_buckets, width});
    position_norm_ = make.norm(encoder + "LayerNorm", config);
  } else {
    positions_ = make.weight(embeddings + "position_embeddings.weight", {config.positions, width});
  }
  if (config.token_types > 0) {
    token_types_ = make.weight(embeddings + "token_type_embeddings.weight", {config.token_types, width});
  }
  embedding_norm_ = make.norm(embeddings + "LayerNorm", config);

  for (std::int64_t i = 0; i < config.layers; ++i) {
    const std::string layer = fmt::format("{}.{}.", names.layers, i);
    layers_.push_back({.query = make.linear(layer + names.query, width, width),
                       .key = make.linear(layer + names.key, width, width),
                       .value = make.linear(layer + names.value, width, width),
                       .attention_output = make.linear(layer + names.attention_output, width, width),
                       .expand = make.linear(layer + names.expand, config.feed_forward, width),
                       .contract = make.linear(layer + names.contract, width, config.feed_forward),
                       .attention_norm = make.norm(layer + names.attention_norm, config),
                       .output_norm = make.norm(layer + names.output_norm, config)});
  }
}

Tensor Encoder::embed(const Ops& ops, std::span<const Tokens> sequences) const {
  std::vector<std::int64_t> ids;
  std::vector<std::int64_t> places;
  for (const Tokens tokens : sequences) {
    if (tokens.empty() || std::ssize(tokens) > config_.positions) {
      throw std::invalid_argument("a sequence must have from one token to as many as the encoder has positions");
    }
    ids.insert(ids.end(), tokens.begin(), tokens.end());
    for (std::int64_t place = 0; place < std::ssize(tokens); ++place) places.push_back(place);
  }
  const auto indices = [&](const std::vector<std::int64_t>& values) {
    return at::tensor(values, at::kLong).to(ops.device());
  };
  const Tensor words = at::embedding(words_, indices(ids), /*padding_idx=*/-1, /*scale_grad_by_freq=*/false,
                                     /*sparse=*/true);
  if (config_.position_buckets > 0) return normalized(ops, words, embedding_norm_);
  const Tensor positions = token_types_.defined() ? positions_ + token_types_[0] : positions_;
  return ops.add_norm(words, at::embedding(positions, indices(places)), embedding_norm_, {});
}

Tensor Encoder::states(const Ops& ops, std::span<const Tokens> sequences, Keep keep, Noise& noise,
                       std::optional<Stretch> part) const {
  const double output_rate = config_.family->drops_attention_output ? config_.hidden_dropout : 0;
  const Stretch own = part.value_or(Stretch{0, sequences.size()});

  std::vector<std::int32_t> starts{0};
  for (const Tokens tokens : sequences.subspan(own.first, own.end - own.first))
    starts.push_back(starts.back() + static_cast<std::int32_t>(tokens.size()));
  // Every sequence is embedded, so that the same words get a gradient whichever part is computed.
  Tensor x = ops.drop(embed(ops, sequences), noise(config_.hidden_dropout));
  for (const Tokens tokens : sequences.first(own.first)) noise.first_row += std::ssize(tokens);
  if (starts.back() < x.size(0)) x = x.narrow(0, noise.first_row, starts.back());
  const Segments every_token(starts, ops.device());
  std::iota(starts.begin(), starts.end(), 0);
  const Segments first_token(starts, ops.device());

  Tensor rows;
  Tensor distances;
  if (config_.position_buckets > 0) {
    rows = bucket_rows(config_, std::ssize(std::ranges::max(sequences, {}, &Tokens::size)));
    const auto first = rows[0].item<std::int64_t>();
    distances = normalized(ops, positions_.slice(0, first, rows[-1].item<std::int64_t>() + 1), position_norm_);
    rows -= first;
  }
  const auto attend = [&](const Layer& layer, const AttentionOperands& in) {
    Dropout dropout = noise(config_.attention_dropout);
    if (!rows.defined()) return ops.attention(in, dropout);
    for (std::size_t i = 0; i < own.first; ++i) dropout.noise.next();  // Each sequence takes a number.
    Dropout for_all = noise(config_.hidden_dropout);
    for_all.first_row = 0;
    const Tensor kept = ops.drop(distances, for_all);
    return disentangled_attention(ops, in, {ops.linear(kept, layer.query), ops.linear(kept, layer.key), rows}, dropout);
  };

  for (const Layer& layer : layers_) {
    const Tensor keys = ops.linear(x, layer.key);
    const Tensor values = ops.linear(x, layer.value);
    // The last layer computes no position that is not wanted.
    const bool narrows = keep == Keep::first_token && &layer == &layers_.back();
    if (narrows) {
      x = x.index_select(0, every_token.offsets.slice(0, 0, -1));
      noise.first_row = static_cast<std::int64_t>(own.first);
    }
    const Tensor mixed = attend(layer, {ops.linear(x, layer.query), keys, values, narrows ? first_token : every_token,
                                        every_token, config_.heads});
    x = ops.add_norm(ops.linear(mixed, layer.attention_output), x, layer.attention_norm, noise(output_rate));
    const Tensor expanded = ops.activated_linear(x, layer.expand, Activation::gelu);
    x = ops.add_norm(ops.linear(expanded, layer.contract), x, layer.output_norm, noise(config_.hidden_dropout));
  }
  return x;
}

void Encoder::freeze(const Ops& ops) {
  for (Layer& layer : layers_) {
    for (Linear* part :
         {&layer.query, &layer.key, &layer.value, &layer.attention_output, &layer.expand, &layer.contract}) {
      *part = ops.freeze(*part);
    }
  }
}

}  // namespace interlock
