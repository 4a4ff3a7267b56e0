#pragma once

#include <span>

#include "base/progress.h"
#include "base/random.h"
#include "neural/ops/team.h"
#include "neural/ops/tensor_file.h"
#include "neural/training/schedule.h"

namespace interlock {

struct TrainingStep {
  std::span<const std::size_t> batch;
  Random noise{0};  // Whatever is random is drawn from this.
  int epoch = 0;    // The number that have ended.
};

struct Validated {
  double score = 0;                     // Higher is better.
  std::map<std::string, double> parts;  // For the history alone.
};

// What is being learned. The loop owns the order of examples, the schedule, stopping and checkpoints.
struct TrainingTask {
  NamedTensors weights;  // One that gets no gradient is only saved and restored.
  std::size_t examples = 0;
  std::function<at::Tensor(const TrainingStep&)> loss;
  std::function<Validated()> validate;  // Called after each epoch.
  std::string score_name = "score";
  std::function<double(const std::string& weight)> rate_factor;  // Of the schedule's rate; 1 if it is not given.
  // Its members' losses add up to that of the batch, and they all validate alike. The first writes the checkpoints.
  Team team;
};

// Trains the task's weights in place, and leaves them as they were after the best epoch.
// Throws a Failure if the loss or its gradient stops being finite.
History train(const TrainingTask& task, const Schedule& schedule, const Checkpoints& checkpoints = {},
              const Progress& progress = {});

// For the step that follows `done` of `total`.
double learning_rate(const Schedule& schedule, std::int64_t done, std::int64_t total);

}  // namespace interlock
