#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "logic/filter/explainer.h"
#include "logic/filter/filter.h"

namespace interlock {

// Why a trace is not accepted.
struct Violation {
  bool for_good = true;
  // The step that broke the property for good, or else the last step.
  std::uint64_t step = 0;
  // What was still to be done: before that step in the first case, and after it in the second.
  std::string obligation;
  Trail readings;
};

// All that is kept of one trace or stream. Its size does not grow with the steps. The filter must outlive it.
class Watch {
 public:
  explicit Watch(const Filter& filter) : filter_(&filter) {}

  void advance(const Evidence& evidence) {
    filter_->advance(belief_, evidence);
    explainer_.advance(*filter_, evidence);
    missing_ += evidence.missing();
  }

  std::uint64_t steps() const { return explainer_.steps(); }
  // Readings, over all steps.
  std::uint64_t missing() const { return missing_; }
  Verdicts verdicts() const { return {filter_->automaton(), belief_}; }
  const Explainer& explainer() const { return explainer_; }

  // Nothing if the trace is more likely accepted than not, and neither kind of violation is the likeliest verdict.
  std::optional<Violation> violation() const;

 private:
  const Filter* filter_;
  Belief belief_;
  Explainer explainer_;
  std::uint64_t missing_ = 0;
};

}  // namespace interlock
