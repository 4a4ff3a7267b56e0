#pragma once

#include <doctest/doctest.h>

#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/files.h"

// Ends the test, which CTest then lists by name as skipped. Use it before the first assertion.
#define SKIP_UNLESS(condition, reason)     \
  do {                                     \
    if (!(condition)) {                    \
      fmt::print("SKIPPED: {}\n", reason); \
      return;                              \
    }                                      \
  } while (false)

#define NEEDS_REAL_DATA() SKIP_UNLESS(!interlock::test::real_data().empty(), "INTERLOCK_DATA is not set")

// The expression must throw an InputError whose message contains `text`.
#define CHECK_REFUSED(expression, text) \
  CHECK_THROWS_WITH_AS(static_cast<void>(expression), doctest::Contains(text), interlock::InputError)

namespace interlock::test {

// The folder that INTERLOCK_DATA names, or an empty path.
Path real_data();

// The checkout, for its examples and fixtures.
Path source_root();

// A new folder, removed with all it holds when the object goes.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const Path& path() const { return path_; }
  Path operator/(const Path& name) const { return path_ / name; }
  // Returns the file's path.
  Path write(const Path& name, std::string_view bytes) const;

 private:
  Path path_;
};

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

// Runs the built `interlock` to its end, with `input` on standard input.
Outcome run_interlock(const std::vector<std::string>& arguments, std::string_view input = "");

}  // namespace interlock::test
