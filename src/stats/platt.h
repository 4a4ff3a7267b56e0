#pragma once

#include <span>
#include <vector>

#include "base/labels.h"

namespace interlock {

// A calibrated logit is slope * logit + intercept.
struct Platt {
  float slope = 1;
  float intercept = 0;
};

// Platt's scaling for each label, from held-out logits. Each is drawn towards a scaling that all labels share, which
// also knows how common each was in training, so a label with a few examples or none still gets a sensible one.
std::vector<Platt> fit_platt(const Matrix<float>& logits, const LabelMatrix& truth, std::span<const float> base_logits);

// The log odds of each label among its known cells, with half an example added on either side.
std::vector<float> base_logits(const LabelMatrix& truth);

}  // namespace interlock
