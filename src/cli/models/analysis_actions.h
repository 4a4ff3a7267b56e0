#pragma once

#include "cli/analysis_commands.h"

namespace interlock::cli {

AnalysisActions analysis_actions();

// One of them, which has a file of its own.
void compare_text(const AnalysisRequest& request);

}  // namespace interlock::cli
