#pragma once

#include <limits>

#include "neural/encoders/classifier.h"
#include "neural/tokenizers/tokenizer.h"
#include "text/scorers/scorer.h"

namespace interlock {

// As `max_tokens`, it cuts no report.
inline constexpr int kWholeReport = std::numeric_limits<int>::max();

// Reads the first `max_tokens` tokens of each report.
class ReportTokenizer {
 public:
  // Throws an InputError if the tokenizer in `folder`, or the length, does not fit the encoder.
  ReportTokenizer(const Path& folder, const EncoderConfig& config, std::int64_t max_tokens);

  std::vector<Encoding> encode(std::span<const std::string> texts) const;

  const Tokenizer& tokenizer() const { return *tokenizer_; }
  std::int64_t max_tokens() const { return max_tokens_; }

 private:
  std::shared_ptr<const Tokenizer> tokenizer_;
  std::int64_t max_tokens_;
};

// Views of the ids.
std::vector<Tokens> tokens_of(const std::vector<Encoding>& encodings);

class TransformerScorer final : public Scorer {
 public:
  // Scores with the classifier's weights as they are now. `use` says whether validation has allowed int8.
  TransformerScorer(ReportTokenizer tokenizer, const Classifier& classifier, const DeviceOptions& device, Use use);

  Matrix<float> logits(std::span<const std::string> texts, const Progress& progress) const override;
  Json settings() const override;
  void save(const Path& folder, const LabelNames& labels) const override;

 private:
  ReportTokenizer tokenizer_;
  Classifier classifier_;
  Use use_;
};

}  // namespace interlock
