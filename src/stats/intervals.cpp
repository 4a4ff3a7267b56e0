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
  return wilson(share, variance > 0 ? std::min(all.cases, share * (1 - share) / variance) : filled);
}

}  // namespace interlock
