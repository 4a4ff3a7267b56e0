#include "neural/encoders/classifier.h"

#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>

#include <cmath>
#include <numeric>

#include "neural/encoders/windows.h"

namespace interlock {
namespace {

// Rows of each label's attention and then its logit become one such row, which stands for them all.
Tensor pool(const Tensor& rows) {
  const std::vector<Tensor> halves = rows.chunk(2, 1);
  return at::cat({halves[0].logsumexp(0), (halves[0].softmax(0) * halves[1]).sum(0)});
}

// The reports of a batch that one member of a team computes: those whose middles fall in its share of the tokens.
class Portion {
 public:
  Portion(std::span<const std::size_t> costs, const Team& team) : batch_(std::ssize(costs)) {
    const std::size_t total = std::accumulate(costs.begin(), costs.end(), std::size_t{1});
    std::size_t before = 0;
    for (const std::size_t cost : costs) {
      const auto member = static_cast<int>((before + cost / 2) * team.size / total);
      if (member < team.rank) ++reports.first;
      if (member <= team.rank) ++reports.end;
      before += cost;
    }
    // A member with nothing to do still needs a gradient of 0 for every weight.
    is_idle_ = reports.first == reports.end;
    if (is_idle_) reports = {0, 1};
  }

  Tensor among_all(const Tensor& own) const {
    if (own.size(0) == batch_ && !is_idle_) return own;
    const auto first = static_cast<std::int64_t>(reports.first);
    return at::constant_pad_nd(is_idle_ ? own * 0 : own, {0, 0, first, batch_ - first - own.size(0)});
  }

  Stretch reports;

 private:
  std::int64_t batch_;
  bool is_idle_ = false;
};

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

Tensor Classifier::logits(std::span<const Tokens> reports, std::optional<Random> noise, const Team& team) const {
  if (!noise && team.size > 1) throw std::invalid_argument("only a training step is shared");
  Noise source{noise};
  return config_.window > 0 ? attend_by_label(reports, source, team) : classify_first_tokens(reports, source, team);
}

Tensor Classifier::classify_first_tokens(std::span<const Tokens> reports, Noise& noise, const Team& team) const {
  const Ops& ops = *ops_;
  std::vector<std::size_t> costs(reports.size());
  std::ranges::transform(reports, costs.begin(), &Tokens::size);
  const Portion portion(costs, team);
  const Tensor states = encoder_.states(ops, reports, Encoder::Keep::first_token, noise, portion.reports);
  const Tensor pooled = ops.activated_linear(states, pooler_, config_.family->pooler_activation);
  return portion.among_all(ops.linear(ops.drop(pooled, noise(config_.head_dropout)), output_).to(at::kFloat));
}

Tensor Classifier::attend_by_label(std::span<const Tokens> reports, Noise& noise, const Team& team) const {
  const Ops& ops = *ops_;
  std::vector<std::vector<std::int32_t>> cut;
  std::vector<std::size_t> starts{0};  // Of each report's windows.
  std::vector<std::size_t> costs;
  for (const Tokens report : reports) {
    const auto random = noise.random ? std::optional(Random(noise.random->next())) : std::nullopt;
    costs.push_back(0);
    for (auto& window : cut_windows(report, config_.window, random))
      costs.back() += cut.emplace_back(std::move(window)).size();
    starts.push_back(cut.size());
  }
  const std::vector<Tokens> windows(cut.begin(), cut.end());
  const Portion portion(costs, team);

  std::vector<Tensor> pooled;
  const auto read = [&](std::span<const Tokens> batch, Stretch part) {
    const Tensor states = normalized(ops, encoder_.states(ops, batch, Encoder::Keep::every_token, noise, part), norm_);
    const Tensor rows = ops.linear(ops.drop(states, noise(config_.head_dropout)), output_).to(at::kFloat);
    std::vector<std::int64_t> lengths;
    for (std::size_t i = part.first; i < part.end; ++i) lengths.push_back(std::ssize(batch[i]));
    for (const Tensor& window : rows.split_with_sizes(lengths)) pooled.push_back(pool(window));
  };
  if (noise.random) read(windows, {starts[portion.reports.first], starts[portion.reports.end]});
  // Prediction pools a few windows at a time, so a long report takes no more memory than a batch of short ones.
  const std::size_t at_once = 1 + 2 * ops.batch_tokens() / config_.window;
  for (std::size_t first = 0; !noise.random && first < windows.size(); first += at_once) {
    const std::size_t count = std::min(at_once, windows.size() - first);
    read(std::span(windows).subspan(first, count), {0, count});
  }

  std::vector<std::int64_t> counts;
  for (std::size_t i = portion.reports.first; i < portion.reports.end; ++i)
    counts.push_back(static_cast<std::int64_t>(starts[i + 1] - starts[i]));
  std::vector<Tensor> logits = at::stack(pooled).split_with_sizes(counts);
  for (Tensor& report : logits) report = pool(report).slice(0, labels_);
  return portion.among_all(at::stack(logits));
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

Classifier Classifier::frozen(const std::shared_ptr<const Ops>& ops) const {
  const auto same = [&](const std::string& name, at::IntArrayRef /*shape*/) { return weights_.at(name).detach(); };
  Classifier copy(config_, labels_, same, ops);
  copy.encoder_.freeze(*ops);
  if (config_.window == 0) copy.pooler_ = ops->freeze(copy.pooler_);
  copy.output_ = ops->freeze(copy.output_);
  return copy;
}

}  // namespace interlock
