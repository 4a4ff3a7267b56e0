#pragma once

#include <functional>
#include <optional>
#include <span>

#include "neural/encoders/config.h"
#include "neural/ops/ops.h"
#include "neural/ops/tensor_file.h"

namespace interlock {

// A report's token ids, the classified position first.
using Tokens = std::span<const std::int32_t>;

// A transformer encoder with a logit for each label: Transformers' `AutoModelForSequenceClassification`, computed on
// packed tokens with no padding. Copies share their weights.
class Classifier {
 public:
  // Weights are named as in Transformers' classifier of the family.
  Classifier(const EncoderConfig& config, std::int64_t labels, const WeightSource& source,
             std::shared_ptr<const Ops> ops);

  // [reports, labels]. Dropout applies only when there is `noise` to draw it from.
  Tensor logits(std::span<const Tokens> reports, std::optional<Random> noise = std::nullopt) const;

  // A copy for prediction with `ops`, on the same device. Make a new one after the weights have changed.
  Classifier frozen(std::shared_ptr<const Ops> ops) const;

  // The word embeddings get a sparse gradient, with the rows that the batch used.
  const NamedTensors& weights() const { return weights_; }
  const EncoderConfig& config() const { return config_; }
  const Ops& ops() const { return *ops_; }
  std::int64_t labels() const { return output_.bias.numel(); }

 private:
  struct Layer {
    Linear query, key, value, attention_output, expand, contract;
    Norm attention_norm, output_norm;
  };

  Tensor embed(std::span<const Tokens> reports) const;

  EncoderConfig config_;
  std::shared_ptr<const Ops> ops_;
  NamedTensors weights_;
  Tensor words_, positions_, token_types_;
  Norm embedding_norm_;
  std::vector<Layer> layers_;
  Linear pooler_, output_;
};

}  // namespace interlock
