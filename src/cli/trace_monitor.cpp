#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <vector>

#include "cli/console.h"
#include "cli/trace_commands.h"
#include "monitor/knowledge.h"

namespace interlock::cli {
namespace {

Automaton automaton_of(const TraceRequest& arguments) {
  const FormulaInput& property = arguments.property;
  if (arguments.spec.empty() != property.given()) throw InputError("give one of SPEC, --formula and -f");
  if (property.given()) return property.automaton(property.formula());
  if (property.syntax != FormulaInput().syntax) throw InputError("a spec names its syntax itself, under `syntax`");
  if (arguments.spec.extension() == ".ltl" || !std::filesystem::exists(arguments.spec)) {
    throw InputError(Location{arguments.spec}, "no spec is here; give a formula with --formula, or its file with -f");
  }
  return compile_knowledge(read_spec(arguments.spec), property.options(), console_progress()).automaton;
}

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

void monitor_input(const Filter& filter, const MonitorOptions& options, std::vector<Sensor> sensors) {
  Monitor monitor(filter, options, console_progress(), std::move(sensors));
  std::setvbuf(stdout, nullptr, _IONBF, 0);  // The answers to all that has arrived leave in one write.
  std::vector<char> buffer(std::size_t{64} << 10);
  std::string answers;
  for (bool open = true; open && !monitor.stopped(); send(answers)) {
    const std::string_view bytes = receive(buffer);
    open = !bytes.empty();
    if (open) {
      monitor.feed(bytes, answers);
    } else {
      monitor.finish(answers);
    }
  }
  if (monitor.faults() > 0) throw InputError("faulty lines in the input: {}", monitor.faults());
}

void monitor_property(const TraceRequest& request) { monitor_input(Filter(automaton_of(request)), request.monitoring); }

}  // namespace interlock::cli
