#pragma once

#include "base/progress.h"
#include "cli/saving.h"

namespace interlock::cli {

// Checks that a model can be saved in `output`, and gives checkpoints in OUTPUT.checkpoint. One that is there is
// neither used nor discarded unless the user says which. From the first step on, Ctrl-C, a kill or a closed terminal
// writes one and ends the run. A second ends it at once.
Checkpoints prepare_output(const Path& output, const SaveOptions& options, const Progress& progress);

}  // namespace interlock::cli
