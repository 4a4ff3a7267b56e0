#pragma once

#include <optional>
#include <span>

#include "neural/encoders/config.h"
#include "neural/ops/ops.h"
#include "neural/ops/tensor_file.h"

namespace interlock {

// A sequence's token ids, with the special ones at both ends.
using Tokens = std::span<const std::int32_t>;

// Takes a network's weights from a source, and keeps them all by name.
struct WeightMaker {
  Tensor weight(const std::string& name, at::IntArrayRef shape);
  Linear linear(const std::string& name, std::int64_t outputs, std::int64_t inputs);
  Norm norm(const std::string& name, const EncoderConfig& config);

  WeightSource source;
  at::Device device;
  NamedTensors made;
};

// Gives each dropout of a forward pass its own mask, or none without a generator.
struct Noise {
  Dropout operator()(double rate) { return random ? Dropout{rate, Random(random->next()), first_row} : Dropout{}; }

  std::optional<Random> random;
  std::int64_t first_row = 0;
};

// The sequences of a batch from `first` up to `end`.
struct Stretch {
  std::size_t first = 0;
  std::size_t end = 0;
};

// Transformers' `AutoModel` for every family, on packed tokens with no padding. Copies share their weights.
class Encoder {
 public:
  enum class Keep { every_token, first_token };

  Encoder(const EncoderConfig& config, WeightMaker& make);

  // [rows, width]: the last layer's states of the sequences, one after another.
  // With `part`, only those of its sequences, with the dropout that they would have among the others.
  Tensor states(const Ops& ops, std::span<const Tokens> sequences, Keep keep, Noise& noise,
                std::optional<Stretch> part = {}) const;

  // As `Ops::freeze`.
  void freeze(const Ops& ops);

 private:
  struct Layer {
    Linear query, key, value, attention_output, expand, contract;
    Norm attention_norm, output_norm;
  };

  Tensor embed(const Ops& ops, std::span<const Tokens> sequences) const;

  EncoderConfig config_;
  Tensor words_, positions_, token_types_;
  Norm embedding_norm_, position_norm_;
  std::vector<Layer> layers_;
};

// A layer norm with no residual.
Tensor normalized(const Ops& ops, const Tensor& x, const Norm& norm);

}  // namespace interlock
