#pragma once

#include <functional>
#include <string_view>

namespace interlock {

// How the library, which never prints, tells a front end what it is doing. The default ignores everything.
struct Progress {
  // `done` of `total` units of the named task are finished. A task ends when they are equal.
  std::function<void(std::string_view task, double done, double total)> advance = [](auto, auto, auto) {};
  // One line for the user.
  std::function<void(std::string_view line)> note = [](auto) {};
};

}  // namespace interlock
