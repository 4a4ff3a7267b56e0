#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/labels.h"

namespace interlock {

struct Feature {
  std::uint32_t index = 0;
  float value = 0;
};

using Features = std::vector<Feature>;

// Adds the features' rows of `weights`, which is [features, labels], to the logits.
void add_logits(const Matrix<float>& weights, std::span<const Feature> features, std::span<float> logits);

// Logistic regression for every label at once.
struct LinearProblem {
  struct Example {
    std::span<const Feature> features;
    std::span<const float> offsets;  // Logits that the weights add to.
    std::span<const Truth> truth;
  };

  std::vector<Example> examples;
  std::size_t features = 0;
  std::size_t labels = 0;
  double c = 1;  // The loss is the sum over the examples times this, plus half of the weights' squares.
  int epochs = 10;
  std::vector<float> positive_weights;  // By label, or empty.
  // Adds the slopes, in an example's logits, of any further loss of its probabilities.
  std::function<void(std::span<const float> probabilities, std::span<const Truth> truth, std::span<float> slopes)>
      extra;
  std::uint64_t seed = 0;
  Matrix<float> variances;  // [features, labels]: each weight's square is divided by its own. Empty for 1.
  Matrix<float> start;      // [features, labels]: the weights are drawn towards these. Empty for 0.
};

// Variances that free a weight by how much its feature alone says of its label, as naive Bayes would count it (after
// Wang and Manning, 2012). Rare labels gain most.
Matrix<float> telling_variances(const LinearProblem& problem);

// The weights, by dual-free stochastic coordinate ascent (Shalev-Shwartz, 2016). It needs no learning rate, touches
// only an example's own features, and unlike the usual dual methods takes a loss that ties labels together.
Matrix<float> fit_linear(const LinearProblem& problem);

}  // namespace interlock
