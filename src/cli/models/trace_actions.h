#pragma once

#include "cli/trace_commands.h"

namespace interlock::cli {

void synthesise_stimuli(const TraceRequest& request);
void train_traces(const TraceRequest& request);
void evaluate_traces(const TraceRequest& request);
void monitor_stimuli(const TraceRequest& request);

}  // namespace interlock::cli
