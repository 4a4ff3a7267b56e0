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

struct BlendWeights {
  float first = 1;
  float second = 0;
  float offset = 0;
};

// The sum of two scorers' logits that is likeliest on held-out reports, alike for all labels. It is drawn towards their
// mean, which counts when the reports are few. A second scorer that would count against itself is left out.
BlendWeights fit_blend_weights(const Matrix<float>& first, const Matrix<float>& second, const LabelMatrix& truth);

// The log odds of each label among its known cells, with half an example added on either side.
std::vector<float> base_logits(const LabelMatrix& truth);

// For each label, its known negatives over its positives.
std::vector<float> positive_weights(const LabelMatrix& truth);

}  // namespace interlock
