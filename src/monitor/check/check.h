#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "monitor/check/episodes.h"
#include "monitor/check/log_reader.h"
#include "monitor/check/watch.h"

namespace interlock {

struct CheckedTrace {
  std::optional<std::string> id;  // Nothing if no column names the traces.
  std::uint64_t steps = 0;
  std::uint64_t missing = 0;  // Readings.
  Verdicts verdicts;
  std::optional<Violation> violation;
  std::size_t line = 0;  // Of the violation's step.
  std::vector<Episode> episodes;
  std::optional<std::string> pending;  // What is still to be done at the end, after any episodes.

  bool fails() const { return verdicts.acceptance() < 0.5; }
};

struct CheckedLog {
  std::vector<CheckedTrace> traces;  // In the order of their first rows.
  std::vector<std::string> notes;
};

// Reads the log once, in memory that grows only with its traces and episodes. A log without a step is an InputError.
CheckedLog check_log(const Filter& filter, const Path& path, const LogOptions& options = {});

}  // namespace interlock
