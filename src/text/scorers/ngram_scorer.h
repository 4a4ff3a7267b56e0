#pragma once

#include <memory>

#include "text/scorers/ngrams.h"
#include "text/scorers/scorer.h"

namespace interlock {

// A linear model over the n-grams of a whole report.
class NgramScorer final : public Scorer {
 public:
  static constexpr const char* kKind = "ngram";

  // `weights` is [features, labels].
  NgramScorer(Pairs pairs, NgramVocabulary vocabulary, Matrix<float> weights)
      : pairs_(pairs), vocabulary_(std::move(vocabulary)), weights_(std::move(weights)) {}

  static std::shared_ptr<const Scorer> load(const Path& folder, const Json& settings, std::size_t labels);

  Pairs pairs() const { return pairs_; }
  const NgramVocabulary& vocabulary() const { return vocabulary_; }
  const Matrix<float>& weights() const { return weights_; }

  Matrix<float> logits(std::span<const std::string> texts, const Progress& progress) const override;
  Json settings() const override;
  void save(const Path& folder, const LabelNames& labels) const override;

 private:
  Pairs pairs_;
  NgramVocabulary vocabulary_;
  Matrix<float> weights_;
};

}  // namespace interlock
