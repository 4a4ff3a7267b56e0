#pragma once

#include "neural/ops/tensor_file.h"
#include "neural/training/schedule.h"

namespace interlock {

// How far a run has come. With the tensors it is the run's whole state: every random draw follows from the step.
struct RunPosition {
  std::int64_t steps = 0;
  double epoch_loss = 0;  // The sum so far.
  History history;
};

// One safetensors file, replaced atomically.
void write_checkpoint(const Checkpoints& checkpoints, const RunPosition& position, const NamedTensors& tensors);

// That of the checkpoint which is being resumed, or 0.
double stored_pace(const Checkpoints& checkpoints);

// Fills `tensors` in place. Throws an InputError if the file is damaged, or belongs to another run.
RunPosition read_checkpoint(const Checkpoints& checkpoints, const NamedTensors& tensors);

}  // namespace interlock
