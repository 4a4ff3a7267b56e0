#pragma once

#include "neural/encoders/encoder.h"

namespace interlock {

// An encoder with a logit for each label. Copies share their weights.
//
// Without a window in its configuration it is Transformers' `AutoModelForSequenceClassification`. With one, it reads a
// report of any length in windows, and each label attends to the tokens of them all (Mullenbach and others, 2018).
class Classifier {
 public:
  // Weights are named as in Transformers' classifier of the family.
  Classifier(const EncoderConfig& config, std::int64_t labels, const WeightSource& source,
             const std::shared_ptr<const Ops>& ops);

  // [reports, labels]. With `noise` it is a training step, which draws dropout and windows from that.
  // A member of a team computes some of the rows of such a step, and leaves the others at 0.
  Tensor logits(std::span<const Tokens> reports, std::optional<Random> noise = std::nullopt,
                const Team& team = {}) const;

  // Starts label attention: each label attends to the tokens that are like its name, and has the given logit.
  void start_from_names(std::span<const Tokens> names, std::span<const float> logits) const;

  // A copy for prediction with `ops`. Make a new one after the weights have changed.
  Classifier frozen(const std::shared_ptr<const Ops>& ops) const;

  // The word embeddings get a sparse gradient, with the rows that the batch used.
  const NamedTensors& weights() const { return weights_; }
  const EncoderConfig& config() const { return config_; }
  const Ops& ops() const { return *ops_; }
  std::int64_t labels() const { return labels_; }

 private:
  Classifier(const EncoderConfig& config, std::int64_t labels, WeightMaker make, std::shared_ptr<const Ops> ops);

  Tensor classify_first_tokens(std::span<const Tokens> reports, Noise& noise, const Team& team) const;
  Tensor attend_by_label(std::span<const Tokens> reports, Noise& noise, const Team& team) const;

  EncoderConfig config_;
  std::int64_t labels_;
  std::shared_ptr<const Ops> ops_;
  Encoder encoder_;
  Linear pooler_;  // Without windows.
  Norm norm_;      // With them.
  Linear output_;  // With them it gives every label's attention to a token, and then every label's logit there.
  NamedTensors weights_;
};

}  // namespace interlock
