#include "text/explain/evidence.h"

#include <numeric>

namespace interlock {
namespace {

constexpr std::size_t kMostRead = 32'000;
constexpr std::size_t kMostScored = 256'000;
constexpr std::size_t kMostTried = 48;
constexpr std::size_t kMostSentences = 1000;
constexpr float kLeastWeight = 0.01F;
constexpr float kLeastShare = 0.15F;  // Of the label's strongest sentence.

Matrix<float> log_odds(const TextModel& model, std::span<const std::string> texts) {
  return model.calibrator(model.scorer->logits(texts, {}));
}

// The labels take turns to pick the sentence that scores highest alone. That costs one more reading of the report.
std::vector<Sentence> shortlist(const TextModel& model, std::string_view text, const std::vector<Sentence>& sentences,
                                std::span<const std::size_t> labels, std::size_t count) {
  std::vector<std::string> alone;
  alone.reserve(sentences.size());
  for (const Sentence& sentence : sentences) alone.emplace_back(sentence.in(text));
  const Matrix<float> logits = log_odds(model, alone);
  std::vector<std::size_t> left(sentences.size());
  std::iota(left.begin(), left.end(), 0);
  std::vector<Sentence> picked;
  while (picked.size() < count) {
    const std::size_t label = labels[picked.size() % labels.size()];
    const auto best = std::ranges::max_element(left, {}, [&](std::size_t i) { return logits(i, label); });
    picked.push_back(sentences[*best]);
    left.erase(best);
  }
  return picked;
}

}  // namespace

std::vector<std::vector<Support>> find_evidence(const TextModel& model, std::string_view text,
                                                std::span<const std::size_t> labels, std::size_t most) {
  std::vector<std::vector<Support>> evidence(labels.size());
  if (labels.empty() || most == 0 || model.reads_features) return evidence;
  if (std::ranges::max(labels) >= model.labels.size()) throw std::out_of_range("the model has no such label");
  std::vector<Sentence> sentences = split_sentences(text.substr(0, kMostRead));
  if (text.size() > kMostRead && !sentences.empty()) sentences.pop_back();  // It may have been cut.
  sentences.resize(std::min(sentences.size(), kMostSentences));
  if (sentences.empty()) return evidence;
  text = text.substr(0, sentences.back().end);

  const std::size_t affordable = std::min(kMostTried, kMostScored / text.size());
  if (sentences.size() > affordable) sentences = shortlist(model, text, sentences, labels, affordable);
  std::vector<std::string> texts{std::string(text)};
  for (const Sentence& sentence : sentences) texts.push_back(without_sentences(text, {sentence}));
  const Matrix<float> logits = log_odds(model, texts);

  for (std::size_t i = 0; i < labels.size(); ++i) {
    std::vector<Support>& supports = evidence[i];
    for (std::size_t j = 0; j < sentences.size(); ++j) {
      const float weight = logits(0, labels[i]) - logits(j + 1, labels[i]);
      if (weight >= kLeastWeight) supports.push_back({sentences[j], weight});
    }
    std::ranges::stable_sort(supports, std::greater(), &Support::weight);
    supports.resize(std::min(supports.size(), most));
    while (!supports.empty() && supports.back().weight < kLeastShare * supports.front().weight) supports.pop_back();
  }
  return evidence;
}

}  // namespace interlock
