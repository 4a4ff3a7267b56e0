#pragma once

#include <functional>

#include "base/files.h"
#include "stats/platt.h"

namespace interlock {

// Makes a scorer's logits those of calibrated probabilities: Platt's scaling for each label, and then a correction from
// the other labels' scores, which learns how labels go together. The default changes nothing.
class Calibrator {
 public:
  Calibrator() = default;
  // From logits of reports that the scorer was not trained on. `base` is as for `fit_platt`.
  Calibrator(const Matrix<float>& logits, const LabelMatrix& truth, std::span<const float> base);
  // From the file that `save` wrote.
  Calibrator(const Path& path, std::size_t labels);

  // Takes over how `old` treats each label that is `kept`. `sources` has each label's column in `old`, if it has one.
  // What a removed label added to the others is fixed at its mean over `sample`, which holds logits that `old` takes.
  void inherit(const Calibrator& old, std::span<const std::optional<std::size_t>> sources,
               const std::vector<bool>& kept, const std::function<Matrix<float>()>& sample);

  bool empty() const { return scalings_.rows() == 0; }
  Matrix<float> operator()(Matrix<float> logits) const;
  void save(const Path& path) const;

 private:
  Matrix<float> scalings_;     // [labels, slope and intercept].
  Matrix<float> corrections_;  // [each probability and each logit and a constant, labels], or empty.
};

}  // namespace interlock
