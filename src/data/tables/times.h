#pragma once

#include <string>

#include "base/duration.h"
#include "data/tables/dates.h"

namespace interlock {

// A written time, as the time since 1970 or since midnight. The two differ as in DateReadings.
struct Moment {
  std::optional<Duration> day_first;
  std::optional<Duration> month_first;
  bool is_time_of_day = false;
};

// Reads one column's times, and is quick where the date stays the same.
class TimeReader {
 public:
  // A date as `read_date` takes it, a time such as 14:05, 14:05:09.25 or 2:05 PM, or both, perhaps with Z or +02:00.
  // Neither reading is set for any other text.
  Moment read(std::string_view text);

 private:
  std::string date_text_;
  DateReadings date_;
};

}  // namespace interlock
