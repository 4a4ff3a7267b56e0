#pragma once

#include <span>

namespace interlock {

// Cases that may fail together, such as the steps of one sequence.
struct Cluster {
  double right = 0;
  double cases = 0;
};

// A share and its 95% interval.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 1;
};

// Wilson's interval, for as many independent cases as the clusters are worth. There must be a case.
Estimate estimate_share(std::span<const Cluster> clusters);

}  // namespace interlock
