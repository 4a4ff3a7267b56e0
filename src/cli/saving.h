#pragma once

#include "neural/training/schedule.h"
#include "store/folder/model_folder.h"

namespace interlock::cli {

// How a training command treats what is at its output.
struct SaveOptions {
  bool resume = false;
  bool overwrite = false;
  double checkpoint_seconds = Checkpoints().interval_seconds;

  Overwrite replacing() const { return overwrite ? Overwrite::yes : Overwrite::no; }

  void describe(auto&& option) {
    option("resume", resume, "Continue the run that is saved in OUTPUT.checkpoint");
    option("overwrite", overwrite, "Replace a model or a checkpoint that is there");
    option("checkpoint_seconds", checkpoint_seconds, "The time between checkpoints");
  }
};

}  // namespace interlock::cli
