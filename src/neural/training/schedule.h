#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/files.h"

namespace interlock {

struct Schedule {
  int epochs = 1;
  int batch_size = 8;
  double learning_rate = 3e-5;  // The peak: it rises linearly to this, then falls linearly to 0.
  double warmup = 0.1;          // The share of the steps over which it rises.
  double weight_decay = 0.01;
  double clip = 1;   // The largest norm of a step's gradient; 0 for no limit.
  int patience = 2;  // Stop after this many epochs without a better score; 0 runs them all and keeps the last.
  std::uint64_t seed = 0;
  bool decay = true;       // Without it, the rate stays at its peak.
  std::int64_t steps = 0;  // If positive, the run has at most this many, and its last epoch may be a part of one.
  double seconds = 0;      // If positive, the run ends after this long wherever it is.
};

// How a run survives being stopped.
struct Checkpoints {
  Path file;            // None is written if this is empty.
  bool resume = false;  // Continue from the file, if it exists.
  // Stands for everything that decides the result. A checkpoint that was made with another one is refused.
  std::string fingerprint;
  double interval_seconds = 120;
  // Asked after each step. True writes a checkpoint and ends the run with a Failure.
  std::function<bool()> interrupted = [] { return false; };
  bool at_end = false;  // Write one after the last step too, since more work follows.
  double pace = 0;      // A speed that the run was planned by, if any, which is kept for `stored_pace`.
};

struct EpochResult {
  double loss = 0;                      // The mean over its steps.
  double score = 0;                     // On validation data; higher is better.
  std::map<std::string, double> parts;  // Any other figures that the task gave.
};

struct History {
  std::vector<EpochResult> epochs;
  int best_epoch = 0;  // Counted from 1; 0 before the first has ended.
};

}  // namespace interlock
