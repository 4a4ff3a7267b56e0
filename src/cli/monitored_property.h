#pragma once

#include "cli/formula_input.h"
#include "monitor/streams/monitor.h"

namespace interlock::cli {

// The property of the spec, or of the formula if `spec` is empty.
Property monitored_property(const Path& spec, const FormulaInput& formula, const MonitorOptions& options);

}  // namespace interlock::cli
