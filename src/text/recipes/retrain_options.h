#pragma once

#include <vector>

#include "base/files.h"

namespace interlock {

// What training starts from, beside its reports.
struct RetrainOptions {
  Path from;                      // A model to continue from.
  std::vector<Path> corrections;  // Files whose reviewed rows override the reports.
};

}  // namespace interlock
