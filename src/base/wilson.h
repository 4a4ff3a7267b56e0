#pragma once

#include <algorithm>
#include <cmath>

namespace interlock {

// A figure and its 95% interval.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 1;
};

// Wilson's interval for a share of `n` independent cases.
inline Estimate wilson(double share, double n) {
  constexpr double kZ = 1.959963984540054;
  const double centre = share + kZ * kZ / (2 * n);
  const double half = kZ * std::sqrt(share * (1 - share) / n + kZ * kZ / (4 * n * n));
  const double scale = 1 + kZ * kZ / n;
  return {share, std::max(0.0, (centre - half) / scale), std::min(1.0, (centre + half) / scale)};
}

}  // namespace interlock
