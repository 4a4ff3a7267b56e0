#include "text/scorers/linear.h"

#include <cmath>
#include <numeric>

#include "base/random.h"

namespace interlock {
namespace {

// Compiled for AVX2 as well, and chosen at run time.
[[gnu::target_clones("avx2", "default")]] void gather(const Matrix<float>& weights, std::span<const Feature> features,
                                                      float* __restrict logits) {
  for (const auto [index, value] : features) {
    const std::span<const float> row = weights.row(index);
    for (std::size_t label = 0; label < row.size(); ++label) logits[label] += value * row[label];
  }
}

[[gnu::target_clones("avx2", "default")]] void scatter(const float* __restrict steps, std::span<const Feature> features,
                                                       Matrix<float>& weights) {
  for (const auto [index, value] : features) {
    const std::span<float> row = weights.row(index);
    for (std::size_t label = 0; label < row.size(); ++label) row[label] += value * steps[label];
  }
}

}  // namespace

void add_logits(const Matrix<float>& weights, std::span<const Feature> features, std::span<float> logits) {
  gather(weights, features, logits.data());
}

Matrix<float> fit_linear(const LinearProblem& problem) {
  const std::size_t labels = problem.labels;
  const auto c = static_cast<float>(problem.c);
  // The weights are always c times the sum of each example's features times its duals. At the optimum, a dual is
  // minus the loss's slope in that logit.
  Matrix<float> weights(problem.features, labels);
  Matrix<float> duals(problem.examples.size(), labels);
  std::vector<std::size_t> order(duals.rows());
  std::iota(order.begin(), order.end(), 0);
  Random random(problem.seed);
  std::vector<float> p(labels);
  std::vector<float> steps(labels);
  for (int epoch = 0; epoch < problem.epochs; ++epoch) {
    random.shuffle(order);
    for (const std::size_t row : order) {
      const auto& [features, offsets, truth] = problem.examples[row];
      std::ranges::copy(offsets, p.begin());
      add_logits(weights, features, p);
      for (float& logit : p) logit = 1 / (1 + std::exp(-logit));
      std::ranges::fill(steps, 0);
      if (problem.extra) problem.extra(p, truth, steps);
      float norm = 0;
      for (const Feature feature : features) norm += feature.value * feature.value;

      for (std::size_t label = 0; label < labels; ++label) {
        const bool is_yes = truth[label] == Truth::yes;
        const float weight = truth[label] == Truth::unknown                ? 0
                             : is_yes && !problem.positive_weights.empty() ? problem.positive_weights[label]
                                                                           : 1;
        const float gap = weight * (p[label] - (is_yes ? 1.0F : 0.0F)) + steps[label] + duals(row, label);
        // The curvature on the way: as it is here for a short step, and its bound for a long one.
        const float curvature = std::max(weight, 1.0F) * std::min(0.25F, p[label] * (1 - p[label]) + std::abs(gap)) +
                                std::abs(steps[label]);
        const float step = -gap / (1 + c * norm * curvature);
        duals(row, label) += step;
        steps[label] = c * step;
      }
      scatter(steps.data(), features, weights);
    }
  }
  return weights;
}

}  // namespace interlock
