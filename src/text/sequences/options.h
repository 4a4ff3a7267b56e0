#pragma once

#include "monitor/check/clock.h"

namespace interlock {

struct GroupingOptions {
  std::string by;     // Reports that agree in it are a group. If it is empty, all are one.
  std::string order;  // Dates, times or numbers.
  TimeOptions times;

  void describe(auto&& option) {
    option("by", by, "The column that groups reports, such as the aircraft; by default all are one group");
    times.describe_reading(option);
  }
};

}  // namespace interlock
