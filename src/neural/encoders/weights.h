#pragma once

#include "neural/encoders/classifier.h"

namespace interlock {

// New weights, drawn as Transformers draws them. A weight depends only on the seed, its name and its shape.
WeightSource random_weights(std::uint64_t seed);

// The weights of a classifier in `folder`. Every one must be there.
WeightSource stored_weights(const Path& folder);

// The weights of an encoder in `folder`, under any of the names that checkpoints use, with a new output layer.
// The pooler is new too if the checkpoint has none.
WeightSource pretrained_weights(const Path& folder, const Family& family, std::uint64_t seed);

// Writes the configuration and the weights, which Transformers can load too.
void save_classifier(const Path& folder, const Classifier& classifier, const std::vector<std::string>& labels);

}  // namespace interlock
