#pragma once

#include <span>

#include "base/progress.h"
#include "base/random.h"
#include "neural/ops/tensor_file.h"
#include "neural/training/schedule.h"

namespace interlock {

// What is being learned. The loop owns the order of examples, the schedule, stopping and checkpoints.
struct TrainingTask {
  NamedTensors weights;
  std::size_t examples = 0;
  // Draws whatever is random from `noise`.
  std::function<at::Tensor(std::span<const std::size_t> batch, Random noise)> loss;
  // Called after each epoch. Higher is better.
  std::function<double()> validate;
  std::string score_name = "score";
};

// Trains the task's weights in place, and leaves them as they were after the best epoch.
// Throws a Failure if the loss or its gradient stops being finite.
History train(const TrainingTask& task, const Schedule& schedule, const Checkpoints& checkpoints = {},
              const Progress& progress = {});

// For the step that follows `done` of `total`.
double learning_rate(const Schedule& schedule, std::int64_t done, std::int64_t total);

}  // namespace interlock
