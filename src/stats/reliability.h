#pragma once

#include <array>

namespace interlock {

// How well probabilities match what happened.
class Reliability {
 public:
  void add(double probability, bool happened);

  bool empty() const { return cases_ == 0; }
  // The mean squared error.
  double brier() const { return squares_ / cases_; }
  // The expected calibration error: the mean gap between probability and frequency, over ten bins of equal width.
  double calibration_error() const;

 private:
  std::array<double, 10> gaps_{};
  double squares_ = 0;
  double cases_ = 0;
};

}  // namespace interlock
