#pragma once

#include "data/reports/coding.h"
#include "logic/rules/decoder.h"
#include "text/model.h"

namespace interlock {

// Turns a model's scores into labels: thresholds first, and then the cheapest changes that its rules ask for.
// A change costs the distance from the score to its threshold, in log odds. The model must outlive it.
class Decider {
 public:
  // `enforce` is "hard" for the hard rules, with soft ones at the model's costs; "all" to hold those too; or "none".
  explicit Decider(const TextModel& model, std::string_view enforce = "hard");

  bool applies_rules() const { return !decoder_.changes_nothing(); }

  Predictions decide(Matrix<float> scores) const;
  Predictions predict(std::span<const std::string> texts, const Progress& progress = {}) const;

 private:
  const TextModel& model_;
  Decoder decoder_;
  std::vector<std::string> reasons_;  // By rule.
};

}  // namespace interlock
