#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "monitor/check/log_reader.h"
#include "monitor/check/watch.h"

namespace interlock {

// What the log says of an episode.
struct EpisodeRows {
  std::size_t line = 0;    // Of its start.
  std::string start_time;  // As written, or empty.
  std::string end_time;
  std::vector<std::string> readings;                             // By input, at its start.
  std::vector<std::optional<std::pair<double, double>>> ranges;  // By input: the least and the greatest number.
};

struct CheckedTrace {
  std::optional<std::string> id;  // Nothing if no column names the traces.
  std::uint64_t steps = 0;
  std::uint64_t missing = 0;  // Readings.
  Verdicts verdicts;
  std::optional<Violation> violation;
  std::size_t line = 0;  // Of the violation's step.
  std::vector<Episode> episodes;
  std::vector<EpisodeRows> rows;        // By episode.
  std::vector<Episode> unchecked;       // Steps at which a missing reading could have broken the property.
  std::optional<std::string> pending;   // What is still to be done at the end, after any episodes.
  std::optional<Duration> longest_gap;  // If the times were read.

  bool fails() const { return verdicts.acceptance() < 0.5; }
};

struct CheckedLog {
  Property property;
  std::vector<CheckedTrace> traces;  // In the order of their first rows.
  std::vector<std::string> notes;
};

// Reads the log once, in memory that grows only with its traces and episodes. A log without a step is an InputError,
// and so is a time between two ticks unless the options give the tick.
CheckedLog check_log(const Property& property, const Path& path, const LogOptions& options = {});

// The same with the longest tick that the formula and a file's times allow. A finer time starts the check again.
CheckedLog check_log(const Formula& formula, CompileOptions compiling, const Path& path,
                     const LogOptions& options = {});

}  // namespace interlock
