#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/files.h"
#include "base/progress.h"
#include "monitor/check/watch.h"
#include "monitor/streams/line_reader.h"

namespace interlock {

struct MonitorOptions {
  std::size_t max_streams = 100'000;
  bool strict = false;
  WatchOptions watching;

  void describe(auto&& option) {
    option("max_streams", max_streams, "Refuse a new stream while this many are open");
    option("strict", strict, "Stop at the first faulty line, instead of answering it with an error and going on");
    watching.describe(option);
  }
};

// Turns JSON Lines of readings into JSON Lines of verdicts: one answer for each line that is not blank, in order.
// A faulty line is answered with an `error`, since a live monitor must outlast one sensor's fault.
class Monitor {
 public:
  static constexpr std::size_t kMaxLineBytes = std::size_t{1} << 20;

  // `progress` hears of the first few faults. `sensors` are by variable.
  explicit Monitor(const Property& property, const MonitorOptions& options = {}, Progress progress = {},
                   std::vector<Sensor> sensors = {});
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;

  // Takes the next bytes of the input, cut anywhere, and appends the answer to each line that they complete.
  void feed(std::string_view bytes, std::string& answers);
  // Answers a last line that has no line end.
  void finish(std::string& answers) { feed("\n", answers); }

  // Replaces the file, atomically, with all that is known of the open streams.
  void save(const Path& file) const;
  // Takes that up again. Throws an InputError if the file is damaged, or is of another property or tick.
  void restore(const Path& file);

  std::size_t open_streams() const { return streams_.size(); }
  bool is_full() const { return streams_.size() >= options_.max_streams; }
  // Of a stream that a string names.
  bool is_open(const std::string& stream) const { return streams_.contains('"' + stream); }

  std::uint64_t faults() const { return faults_; }
  // A strict monitor takes no more lines after a fault.
  bool stopped() const { return options_.strict && faults_ > 0; }

 private:
  struct Stream {
    Watch watch;
    std::optional<std::uint64_t> explained;  // The step of the violation that was last written.
    std::string episode_time;                // Of the latest episode's start.
  };

  void take(std::string_view text, std::string& answers);
  void answer(const Line& line, std::string& answers);
  std::string set_clock(const Line& line, Clock& clock);
  void explain(Stream& stream, Verdict verdict, bool ends, std::string& answers);
  void report(std::string_view fault, std::string& answers);
  void note(std::string_view text) const;

  Property property_;
  MonitorOptions options_;
  Progress progress_;
  LineReader reader_;
  Timekeeper keeper_;
  std::unordered_map<std::string, Stream> streams_;
  std::unordered_map<State, std::string> obligations_;  // As JSON.
  std::string unfinished_;                              // The start of a line, cut just past the limit.
  std::uint64_t lines_ = 0;
  std::uint64_t faults_ = 0;
  std::uint64_t unread_ = 0;  // Faulty lines that became no step.
};

}  // namespace interlock
