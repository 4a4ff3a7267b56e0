#pragma once

#include <array>

#include "base/json.h"

namespace interlock {

// How well probabilities match what happened.
class Reliability {
 public:
  // The cases whose probability lies in one tenth of the range.
  struct Bin {
    double cases = 0;
    double expected = 0;  // The sum of their probabilities.
    double happened = 0;
  };

  void add(double probability, bool happened);

  bool empty() const { return cases_ == 0; }
  // The mean squared error.
  double brier() const { return squares_ / cases_; }
  // The expected calibration error: the mean gap between probability and frequency, over ten bins of equal width.
  double calibration_error() const;
  const std::array<Bin, 10>& bins() const { return bins_; }

 private:
  std::array<Bin, 10> bins_{};
  double squares_ = 0;
  double cases_ = 0;
};

// `{cases, probability, frequency}` for each bin that has a case.
Json bins_json(const Reliability& reliability);

}  // namespace interlock
