#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <stdexcept>
#include <string>

namespace interlock {

// A place in a user's file. Lines and columns count from 1; 0 leaves that part out.
struct Location {
  std::string file;
  std::size_t line = 0;
  std::size_t column = 0;
};

// "file:line:column".
std::string to_string(const Location& location);

// Something that the user can correct: a file, an option, a name. The command line exits with 2.
// A message says where, what, and what to do. It never quotes a report's text.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}

  template <class... Args>
  InputError(const Location& where, fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(to_string(where) + ": " + fmt::format(format, std::forward<Args>(args)...)) {}
};

// Any other failure: a full disk, a lost connection, training that diverged. The command line exits with 3.
class Failure : public std::runtime_error {
 public:
  template <class... Args>
  explicit Failure(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace interlock
