#pragma once

#include <string>

#include "neural/ops/team.h"

namespace interlock {

// Where and how a network runs.
struct DeviceOptions {
  std::string device = "auto";
  std::string precision = "auto";
  int threads = 0;
  Team team;  // That shares the training of a transformer.

  void describe(auto&& option) {
    option("device", device, "cpu, cuda, cuda:N, or auto for a GPU where there is one");
    option("precision", precision, "Of matrix products: float32, bf16, int8 to predict on a CPU, or auto");
    option("threads", threads, "CPU threads; 0 uses every core");
  }
};

// Makes malloc keep freed pages. A network frees and allocates the same large blocks at every step, and faulting
// them in again costs more than much of its arithmetic. It affects the whole process, so it is the program's call.
void keep_freed_memory();

}  // namespace interlock
