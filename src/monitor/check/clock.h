#pragma once

#include <cstdint>
#include <vector>

#include "data/tables/times.h"

namespace interlock {

struct TimeOptions {
  std::vector<std::string> time;
  std::string time_unit;
  std::optional<bool> day_first;
  std::string tick;

  void describe_reading(auto&& option) {
    option("time_unit", time_unit, "Of times that are plain numbers: s, which is the default, ms, us, min, h or d");
    option("day_first", day_first, "Whether 03/06/2021 is the third of June, where the dates do not show it");
  }

  void describe(auto&& option) {
    option("time", time, "A column or key with the date, the time or the zone; repeat it to join several");
    describe_reading(option);
    option("tick", tick, "Round times to this, such as 100ms, for bounds in time");
  }
};

inline constexpr std::string_view kAssumedSeconds = "the times are read as seconds; --time-unit gives another unit";

// Reads times as the options say.
class Timekeeper {
 public:
  // If the column's name speaks of a date or a month, a plain number is a date such as 20210623.
  Timekeeper(const TimeOptions& options, std::string_view column);

  // Throws an InputError, without a place, for what is no time.
  Moment read(std::string_view text);
  bool reads_dates() const { return are_dates_; }
  // Whether it took a plain number for seconds without being told.
  bool assumed_seconds() const { return assumed_seconds_; }

 private:
  TimeReader reader_;
  std::optional<Duration> unit_;
  std::optional<bool> day_first_;
  bool are_dates_;
  bool assumed_seconds_ = false;
};

// The time of one trace, counted from its first step that has one.
struct Clock {
  // Returns the time since the step before. A time of day that falls by over 12 hours is on the next day.
  // Throws an InputError, without a place and with nothing changed, if time runs back or its order is in doubt.
  Duration advance(const Moment& now);
  // The ticks that have passed since the last call, with the time rounded to the nearest.
  std::uint64_t take_ticks(Duration tick);

  std::optional<Moment> last;
  Duration elapsed{0};
  Duration longest_gap{0};
  std::int64_t ticks = 0;
};

}  // namespace interlock
