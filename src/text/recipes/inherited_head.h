#pragma once

#include "text/recipes/inheritance.h"
#include "text/scorers/transformer.h"

namespace interlock {

// Starts a transformer from its ancestor's weights, and keeps it from forgetting. All labels share the encoder, so one
// that the new reports do not know would drift. There it learns the ancestor's answer (Li and Hoiem, 2016).
class InheritedHead {
 public:
  // Overwrites the classifier's weights, but for the rows of new labels. `encodings` are those of all the reports.
  InheritedHead(const Inheritance& inheritance, const Classifier& classifier, const std::vector<Encoding>& encodings,
                const DeviceOptions& device, const Progress& progress);

  // For the logits of these reports.
  Tensor loss(const Tensor& logits, std::span<const std::size_t> rows) const;
  // A new label's weights have everything to learn, so the output layer is then spared the gentle rate.
  double rate_factor(const std::string& weight) const;

 private:
  Matrix<float> answers_;  // [reports, labels]: the ancestor's probabilities.
  Matrix<float> counted_;  // The same shape: 1 where they stand in for the truth.
  bool has_new_labels_;
};

}  // namespace interlock
