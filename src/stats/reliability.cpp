#include "stats/reliability.h"

#include <algorithm>
#include <cmath>

namespace interlock {

void Reliability::add(double probability, bool happened) {
  const double gap = probability - (happened ? 1 : 0);
  gaps_[std::min(gaps_.size() - 1, static_cast<std::size_t>(probability * static_cast<double>(gaps_.size())))] += gap;
  squares_ += gap * gap;
  ++cases_;
}

double Reliability::calibration_error() const {
  double total = 0;
  for (const double gap : gaps_) total += std::abs(gap);
  return total / cases_;
}

}  // namespace interlock
