#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <vector>

#include "base/stopwatch.h"
#include "cli/console.h"
#include "cli/monitored_property.h"
#include "cli/signals.h"
#include "cli/trace_commands.h"

namespace interlock::cli {
namespace {

bool arrives_soon() {
  constexpr int kMilliseconds = 200;
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  return ::poll(&input, 1, kMilliseconds) > 0;
}

// Keeps a monitor's state in a file: every few seconds while lines come, in at most a tenth of the time.
class StateFile {
 public:
  StateFile(Monitor& monitor, Path file) : monitor_(monitor), file_(std::move(file)) {
    if (file_.empty()) return;
    if (std::filesystem::exists(file_)) monitor.restore(file_);
    save();
  }

  // Waits for input. False if a signal came first.
  bool wait() {
    if (file_.empty()) return true;
    while (!interrupted()) {
      if (is_stale_ && since_saved_.seconds() > interval_) save();
      if (arrives_soon()) return is_stale_ = true;
    }
    return false;
  }

  void save() {
    if (file_.empty()) return;
    since_saved_ = {};
    monitor_.save(file_);
    interval_ = std::max(5.0, 10 * since_saved_.seconds());
    is_stale_ = false;
  }

 private:
  Monitor& monitor_;
  Path file_;
  Stopwatch since_saved_;
  double interval_ = 0;
  bool is_stale_ = false;
};

// Whatever has arrived, without waiting for more. Empty at the end of the input.
std::string_view receive(std::vector<char>& buffer) {
  for (;;) {
    const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
    if (count >= 0) return {buffer.data(), static_cast<std::size_t>(count)};
    if (errno != EINTR) throw Failure("cannot read standard input: {}", std::strerror(errno));
  }
}

void send(std::string& answers) {
  if (std::fwrite(answers.data(), 1, answers.size(), stdout) != answers.size() || std::fflush(stdout) != 0) {
    throw Failure("cannot write to standard output: {}", std::strerror(errno));
  }
  answers.clear();
}

}  // namespace

void monitor_input(const Property& property, const TraceRequest& request, std::vector<Sensor> sensors) {
  Monitor monitor(property, request.monitoring, console_progress(), std::move(sensors));
  StateFile state(monitor, request.state);
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // The answers to all that has arrived leave in one write.
  std::vector<char> buffer(std::size_t{64} << 10);
  std::string answers;
  for (bool open = true; open && !monitor.stopped() && state.wait(); send(answers)) {
    const std::string_view bytes = receive(buffer);
    open = !bytes.empty();
    if (open) {
      monitor.feed(bytes, answers);
    } else {
      monitor.finish(answers);
    }
  }
  state.save();
  if (monitor.faults() > 0) throw InputError("faulty lines in the input: {}", monitor.faults());
}

void monitor_property(const TraceRequest& request) {
  if (request.spec.empty() != request.property.given()) throw InputError("give one of SPEC, --formula and -f");
  monitor_input(monitored_property(request.spec, request.property, request.monitoring).property, request);
}

}  // namespace interlock::cli
