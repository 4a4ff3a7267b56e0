#pragma once

#include "neural/ops/tensor_file.h"
#include "neural/training/schedule.h"

namespace interlock {

// AdamW with gradient clipping, in one fused pass over the weights. Matrices decay; biases and gains do not.
// A weight with a sparse gradient has only the rows in that gradient updated, moments and decay included.
class Optimizer {
 public:
  Optimizer(NamedTensors weights, const Schedule& schedule, std::function<double(const std::string&)> rate_factor = {});

  // Takes step number `step`, counted from 1, and clears the gradients.
  // Returns the norm that they had. If that is not finite, no weight has changed.
  double step(std::int64_t step, double learning_rate);

  // The weights and their moments, which a checkpoint reads and writes in place.
  NamedTensors state() const;

 private:
  NamedTensors weights_;
  NamedTensors means_;
  NamedTensors squares_;
  std::function<double(const std::string&)> rate_factor_;
  double weight_decay_;
  double clip_;
};

}  // namespace interlock
