#pragma once

#include "base/json.h"
#include "monitor/check/check.h"

namespace interlock {

// For a page: totals, the automaton, and `check_json` of the worst traces. The first few of those get `timelines`, for
// which it reads the log again; a pipe gives none. The arguments are those that the log was checked with.
Json check_details(const CheckedLog& log, const Formula& formula, const Path& path, const LogOptions& options);

}  // namespace interlock
