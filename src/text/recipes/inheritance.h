#pragma once

#include "text/decide/tune.h"
#include "text/recipes/ancestor.h"
#include "text/scorers/ngrams.h"

namespace interlock {

// What a model that is trained on these reports takes from its ancestor. Both must outlive it.
//
// A small set cannot calibrate a label or set its threshold, and a review's doubtful reports would bias them. So an
// inherited label keeps both, unless it is known in about as many new reports as the ancestor has seen.
class Inheritance {
 public:
  // The reports must have all the ancestor's labels.
  Inheritance(const Ancestor& ancestor, const Reports& reports);

  const Ancestor& ancestor() const { return ancestor_; }
  const Reports& reports() const { return reports_; }
  // Each label's column in the ancestor's model, unless it is new.
  const std::vector<std::optional<std::size_t>>& sources() const { return sources_; }
  bool keeps_decisions() const;
  void describe(const Progress& progress) const;

  // Of the reports that the ancestor has seen, or of the others.
  std::vector<std::size_t> rows(bool seen) const;
  // With the inherited labels unknown in the reports that it has seen.
  LabelMatrix fair_truth(std::span<const std::size_t> rows) const;

  // Gives the model the ancestor's ASP program and text columns, if it has none, and its memory of reports.
  void hand_down(TextModel& model) const;
  void keep_calibration(Calibrator& calibrator, const BlendScorer::Part& part) const;
  // `tune_decisions`, for the labels and rules that are not kept as they were.
  void tune(TextModel& model, const Scored& validation, const Scored& more, const TrainOptions& options,
            const Progress& progress) const;

  // The rest is for an ancestor with n-grams.
  Pairs pairs() const;
  // The ancestor's n-grams, then those of `found` that it lacks, up to `most` in all.
  NgramVocabulary extend(const NgramVocabulary& found, std::size_t most) const;
  // Sets to 0 the values of the inherited labels.
  void clear_inherited(std::span<float> by_label) const;
  // Draws the weights of a problem over an extended vocabulary towards the ancestor's.
  // Returns the examples' new offsets, which must outlive it: with them, it corrects the calibrated logits.
  // `rows` has each example's report.
  [[nodiscard]] Matrix<float> start(LinearProblem& problem, std::span<const std::size_t> rows) const;

 private:
  const Ancestor& ancestor_;
  const Reports& reports_;
  std::vector<std::optional<std::size_t>> sources_;
  std::vector<bool> kept_;  // By label.
  std::vector<bool> seen_;  // By report.
};

}  // namespace interlock
