#pragma once

#include <nlohmann/json.hpp>

#include "base/json.h"
#include "support/support.h"

namespace interlock::test {

// The --json of a command that must exit with `status`.
inline Json json_of(std::vector<std::string> arguments, int status = 0) {
  arguments.emplace_back("--json");
  const Outcome outcome = run_interlock(arguments);
  REQUIRE_MESSAGE(outcome.status == status, outcome.err);
  return Json::parse(outcome.out);
}

// The command must exit with 2, and print nothing but an error that contains `message`.
inline void check_refused(const std::vector<std::string>& arguments, const char* message) {
  const Outcome outcome = run_interlock(arguments);
  CHECK(outcome.status == 2);
  CHECK(outcome.out.empty());
  CHECK(outcome.err.c_str() == doctest::Contains(message));
}

}  // namespace interlock::test
