#include "neural/encoders/classifier.h"

#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>

#include <cmath>

#include "neural/encoders/windows.h"

namespace interlock {
namespace {

// Rows of each label's attention and then its logit become one such row, which stands for them all.
Tensor pool(const Tensor& rows) {
  const std::vector<Tensor> halves = rows.chunk(2, 1);
  return at::cat({halves[0].logsumexp(0), (halves[0].softmax(0) * halves[1]).sum(0)});
}

}  // namespace

Classifier::Classifier(const EncoderConfig& config, std::int64_t labels, const WeightSource& source,
                       const std::shared_ptr<const Ops>& ops)
    : Classifier(config, labels, WeightMaker{source, ops->device()}, ops) {}

Classifier::Classifier(const EncoderConfig& config, std::int64_t labels, WeightMaker make,
                       std::shared_ptr<const Ops> ops)
    : config_(config), labels_(labels), ops_(std::move(ops)), encoder_(config, make) {
  if (config.window > 0) {
    norm_ = make.norm(std::string(kLabelAttention) + "LayerNorm", config);
    output_ = make.linear(std::string(kLabelAttention) + "dense", 2 * labels, config.width);
  } else {
    pooler_ = make.linear(config.family->names.pooler, config.width, config.width);
    output_ = make.linear("classifier", labels, config.width);
  }
  weights_ = std::move(make.made);
}

Tensor Classifier::logits(std::span<const Tokens> reports, std::optional<Random> noise) const {
  Noise source{noise};
  return config_.window > 0 ? attend_by_label(reports, source) : classify_first_tokens(reports, source);
}

Tensor Classifier::classify_first_tokens(std::span<const Tokens> reports, Noise& noise) const {
  const Ops& ops = *ops_;
  const Tensor states = encoder_.states(ops, reports, Encoder::Keep::first_token, noise);
  const Tensor pooled = ops.activate(ops.linear(states, pooler_), config_.family->pooler_activation);
  return ops.linear(ops.drop(pooled, noise(config_.head_dropout)), output_).to(at::kFloat);
}

Tensor Classifier::attend_by_label(std::span<const Tokens> reports, Noise& noise) const {
  const Ops& ops = *ops_;
  std::vector<std::vector<std::int32_t>> windows;
  std::vector<std::int64_t> counts;
  for (const Tokens report : reports) {
    const auto own =
        cut_windows(report, config_.window, noise.random ? std::optional(Random(noise.random->next())) : std::nullopt);
    windows.insert(windows.end(), own.begin(), own.end());
    counts.push_back(std::ssize(own));
  }

  // Prediction pools a few windows at a time, so a long report takes no more memory than a batch of short ones.
  const std::size_t at_once = noise.random ? windows.size() : 1 + 2 * ops.batch_tokens() / config_.window;
  std::vector<Tensor> pooled;
  for (std::size_t first = 0; first < windows.size(); first += at_once) {
    std::vector<Tokens> batch;
    std::vector<std::int64_t> lengths;
    for (const auto& window : std::span(windows).subspan(first, std::min(at_once, windows.size() - first))) {
      lengths.push_back(std::ssize(batch.emplace_back(window)));
    }
    const Tensor states = normalized(ops, encoder_.states(ops, batch, Encoder::Keep::every_token, noise), norm_);
    const Tensor rows = ops.linear(ops.drop(states, noise(config_.head_dropout)), output_).to(at::kFloat);
    for (const Tensor& window : rows.split_with_sizes(lengths)) pooled.push_back(pool(window));
  }

  std::vector<Tensor> logits = at::stack(pooled).split_with_sizes(counts);
  for (Tensor& report : logits) report = pool(report).slice(0, labels_);
  return at::stack(logits);
}

void Classifier::start_from_names(std::span<const Tokens> names, std::span<const float> logits) const {
  const at::NoGradGuard no_gradients;
  Noise none;
  std::vector<Tensor> meanings;
  for (const Tokens name : names) {
    const Tensor states = encoder_.states(*ops_, std::vector<Tokens>{cut_windows(name, config_.window).front()},
                                          Encoder::Keep::every_token, none);
    meanings.push_back(normalized(*ops_, states, norm_).mean(0));
  }
  // What all names share says nothing of one. A product with such a direction is a cosine.
  Tensor directions = at::stack(meanings) - at::stack(meanings).mean(0);
  directions /= directions.norm(2, 1, /*keepdim=*/true).clamp_min(1e-6) * std::sqrt(config_.width);
  constexpr double kAttention = 12;
  constexpr double kEvidence = 4;
  output_.weight.copy_(at::cat({directions * kAttention, directions * kEvidence}));
  output_.bias.slice(0, labels_).copy_(at::tensor(at::ArrayRef(logits.data(), logits.size())));
}

Classifier Classifier::frozen(std::shared_ptr<const Ops> ops) const {
  Classifier copy = *this;
  copy.encoder_.freeze(*ops);
  if (config_.window == 0) copy.pooler_ = ops->freeze(pooler_);
  copy.output_ = ops->freeze(output_);
  copy.ops_ = std::move(ops);
  return copy;
}

}  // namespace interlock
