#pragma once

#include "cli/command.h"

namespace interlock::cli {

struct ReviewRequest {
  Path log;
  Path output;
  std::string sample = "all";
  bool json = false;
};

// `interlock` does not link SQLite, so it hands these over.
struct ReviewActions {
  std::function<void(const ReviewRequest&)> status;
  std::function<void(const ReviewRequest&)> export_decisions;
};

void add_review_commands(Command program, const ReviewActions& actions);

}  // namespace interlock::cli
