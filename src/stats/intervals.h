#pragma once

#include <span>

#include "base/wilson.h"

namespace interlock {

// Cases that may fail together, such as the steps of one sequence.
struct Cluster {
  double right = 0;
  double cases = 0;
};

// Wilson's interval, for as many independent cases as the clusters are worth. There must be a case.
Estimate estimate_share(std::span<const Cluster> clusters);

}  // namespace interlock
