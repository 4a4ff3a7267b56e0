#include "cli/signals.h"

#include <atomic>
#include <csignal>
#include <initializer_list>
#include <mutex>

namespace interlock::cli {
namespace {

std::atomic<bool> received = false;

void listen() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    ::sigaction(number, nullptr, &action);
    if (number == SIGHUP && action.sa_handler == SIG_IGN) continue;  // Under nohup.
    action.sa_handler = [](int /*number*/) { received = true; };
    action.sa_flags = SA_RESTART | SA_RESETHAND;
    ::sigaction(number, &action, nullptr);
  }
}

}  // namespace

bool interrupted() {
  static std::once_flag once;
  std::call_once(once, listen);
  return received;
}

}  // namespace interlock::cli
