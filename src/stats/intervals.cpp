#include "stats/intervals.h"

#include <algorithm>
#include <cmath>

namespace interlock {

Estimate estimate_share(std::span<const Cluster> clusters) {
  Cluster all;
  double filled = 0;
  for (const auto [right, cases] : clusters) {
    all = {all.right + right, all.cases + cases};
    filled += cases > 0 ? 1 : 0;
  }
  const double share = all.right / all.cases;
  double variance = 0;
  for (const auto [right, cases] : clusters) variance += std::pow((right - share * cases) / all.cases, 2);
  const double n = variance > 0 ? std::min(all.cases, share * (1 - share) / variance) : filled;

  constexpr double kZ = 1.959963984540054;
  const double centre = share + kZ * kZ / (2 * n);
  const double half = kZ * std::sqrt(share * (1 - share) / n + kZ * kZ / (4 * n * n));
  const double scale = 1 + kZ * kZ / n;
  return {share, std::max(0.0, (centre - half) / scale), std::min(1.0, (centre + half) / scale)};
}

}  // namespace interlock
