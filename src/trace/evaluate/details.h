#pragma once

#include "trace/evaluate/evaluate.h"

namespace interlock {

// For a page: `evaluation_json` with calibration bins, the automaton over the predicates, and in place of every
// sequence a few, mistakes first. The first of those have `timelines`, with previews of their stimuli.
Json evaluation_details(const TraceEvaluation& evaluation, const TraceModel& model);

}  // namespace interlock
