#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <memory>
#include <vector>

#include "cli/console.h"
#include "cli/formula_input.h"
#include "cli/groups.h"
#include "monitor/knowledge.h"
#include "monitor/streams/monitor.h"

namespace interlock::cli {
namespace {

struct Arguments {
  Path spec;
  FormulaInput property;
  MonitorOptions monitoring;
  bool json = false;
};

Automaton automaton_of(const Arguments& arguments) {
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

Exit run(const Arguments& arguments) {
  const Filter filter(automaton_of(arguments));
  Monitor monitor(filter, arguments.monitoring, console_progress());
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
  return Exit::done;
}

}  // namespace

void add_trace_monitor(Command group) {
  const auto given = std::make_shared<Arguments>();
  Command command = group.command(
      "monitor", "Answer each JSON line of readings on standard input with a line of verdicts",
      R"(echo '{"values": {"alarm": 0.9, "reset": false}}' | interlock trace monitor --formula 'G(alarm -> F reset)')");
  command.optional("SPEC", given->spec, "An LTLZinc spec, whose variables the lines give")
      .optional("--formula", given->property.text, "An LTLf formula, whose atoms the lines give");
  given->property.add_options(command)
      .options(given->monitoring)
      .option("json", given->json, "Changes nothing: the answers are always JSON Lines")
      .action([given] { return run(*given); });
}

}  // namespace interlock::cli
