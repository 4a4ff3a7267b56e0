#pragma once

#include <span>
#include <string>

#include "base/files.h"
#include "base/json.h"
#include "base/labels.h"
#include "base/progress.h"

namespace interlock {

// Reports to logits. Thresholds, rules and evaluation know nothing else of a model.
class Scorer {
 public:
  virtual ~Scorer() = default;

  // [reports, labels]. A report's row does not depend on the others.
  virtual Matrix<float> logits(std::span<const std::string> texts, const Progress& progress) const = 0;

  // What `load_scorer` needs: settings for the model's manifest, and files in its folder.
  virtual Json settings() const = 0;
  virtual void save(const Path& folder, const LabelNames& labels) const = 0;
};

// The sigmoid of each logit. Throws a Failure if one is not a number.
Matrix<float> to_scores(Matrix<float> logits);

}  // namespace interlock
