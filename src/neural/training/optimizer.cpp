#include "neural/training/optimizer.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/_foreach_norm.h>
#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/full.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros_like.h>

#include <cmath>

namespace interlock {
namespace {

using at::Tensor;

// Weights that share a rate and a decay, in the lists that the fused kernel takes.
struct Group {
  std::vector<Tensor> weights, gradients, means, squares;
};

// Rows that were gathered for the update, and where they go back to.
struct GatheredRows {
  Tensor whole, rows, values;
};

}  // namespace

Optimizer::Optimizer(NamedTensors weights, const Schedule& schedule,
                     std::function<double(const std::string&)> rate_factor)
    : weights_(std::move(weights)),
      rate_factor_(std::move(rate_factor)),
      weight_decay_(schedule.weight_decay),
      clip_(schedule.clip) {
  for (const auto& [name, weight] : weights_) {
    means_[name] = at::zeros_like(weight);
    squares_[name] = at::zeros_like(weight);
  }
}

double Optimizer::step(std::int64_t step, double learning_rate) {
  const at::NoGradGuard no_gradients;
  std::map<std::pair<double, double>, Group> groups;
  std::vector<Tensor> gradients;
  std::vector<GatheredRows> gathered;
  for (auto& [name, weight] : weights_) {
    Tensor gradient = std::exchange(weight.mutable_grad(), {});
    if (!gradient.defined()) continue;
    Tensor rows;
    if (gradient.is_sparse()) {
      gradient = gradient.coalesce();
      rows = gradient.indices()[0];
      gradient = gradient.values();
    }
    const auto used = [&](const Tensor& whole) {
      return rows.defined() ? gathered.emplace_back(whole, rows, whole.index_select(0, rows)).values : whole;
    };
    Group& group =
        groups[{learning_rate * (rate_factor_ ? rate_factor_(name) : 1), weight.dim() > 1 ? weight_decay_ : 0}];
    group.weights.push_back(used(weight));
    group.means.push_back(used(means_[name]));
    group.squares.push_back(used(squares_[name]));
    group.gradients.push_back(gradients.emplace_back(gradient.contiguous()));
  }

  const auto norm = at::stack(at::_foreach_norm(gradients)).norm().item<double>();
  if (!std::isfinite(norm)) return norm;
  const auto scalar = [&](double value) { return at::full({}, value, gradients.front().options()); };
  const std::optional<Tensor> divisor = clip_ > 0 && norm > clip_ ? std::optional(scalar(norm / clip_)) : std::nullopt;
  for (const auto& [settings, group] : groups) {
    const auto [rate, decay] = settings;
    const std::vector<Tensor> steps(group.weights.size(), scalar(static_cast<double>(step)));
    at::_fused_adamw_(group.weights, group.gradients, group.means, group.squares, {}, steps, rate,
                      /*beta1=*/0.9, /*beta2=*/0.999, decay, /*eps=*/1e-8, /*amsgrad=*/false, /*maximize=*/false,
                      divisor);
  }
  for (const GatheredRows& part : gathered) part.whole.index_copy_(0, part.rows, part.values);
  return norm;
}

NamedTensors Optimizer::state() const {
  NamedTensors state;
  for (const auto& [name, weight] : weights_) {
    state["weight/" + name] = weight;
    state["mean/" + name] = means_.at(name);
    state["square/" + name] = squares_.at(name);
  }
  return state;
}

}  // namespace interlock
