#pragma once

#include "monitor/check/clock.h"
#include "monitor/check/episodes.h"

namespace interlock {

// What checking a log and monitoring a stream share.
struct WatchOptions {
  std::vector<std::string> noise;
  TimeOptions times;
  AlarmOptions alarm;

  void describe(auto&& option) {
    option("noise", noise, "COLUMN=SIGMA gives its readings a normal error; repeat it for several");
    times.describe(option);
    alarm.describe(option);
  }
};

}  // namespace interlock
