#pragma once

#include <memory>
#include <string_view>

#include "text/scorers/linear.h"

namespace interlock {

// Which words make a pair: neighbours in a text, and any two or none in a list of features.
enum class Pairs { neighbours, any, none };

// The hash of each word, of its stem and of each pair, with repeats.
// Models store these, so this function must never change.
std::vector<std::uint32_t> ngram_hashes(std::string_view text, Pairs pairs);

// The n-grams that a model knows, and how much each counts.
class NgramVocabulary {
 public:
  static constexpr float kConstant = 0.3F;  // The value of the last feature, which every report has.

  NgramVocabulary(std::vector<std::uint32_t> hashes, std::vector<float> scales);

  const std::vector<std::uint32_t>& hashes() const { return hashes_; }
  const std::vector<float>& scales() const { return scales_; }
  std::size_t features() const { return hashes_.size() + 1; }

  // TF-IDF, of unit length.
  Features weigh(std::span<const std::uint32_t> report) const;

 private:
  std::vector<std::uint32_t> hashes_;
  std::vector<float> scales_;
  struct Places;
  std::shared_ptr<const Places> places_;
};

// The commonest n-grams that several of the `chosen` reports share, at most `most`.
NgramVocabulary learn_vocabulary(std::span<const std::vector<std::uint32_t>> reports,
                                 std::span<const std::size_t> chosen, std::size_t most);

}  // namespace interlock
