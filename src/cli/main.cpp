#include <unistd.h>

#include <system_error>

#include "base/error.h"
#include "cli/groups.h"
#include "cli/text_commands.h"

namespace {

// Replaces this process with the program that links libtorch, which reads the same arguments.
[[noreturn]] void hand_over(char** argv) {
  const interlock::Path neural =
      std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / "libexec" / "interlock-neural";
  ::execv(neural.c_str(), argv);
  throw interlock::Failure("this command needs {}, which a build without libtorch lacks: {}", neural.string(),
                           std::generic_category().message(errno));
}

}  // namespace

int main(int argc, char** argv) {
  using namespace interlock::cli;
  return run_program(argc, argv, [argv](Command program) {
    add_data_commands(program);
    add_rules_commands(program);
    const Command ltl = program.group("ltl", "Compile temporal properties, and check logs against them");
    add_ltl_compile(ltl);
    add_ltl_check(ltl);
    const Command trace = program.group("trace", "Generate sequences from a spec, and monitor live readings");
    add_trace_generate(trace);
    add_trace_monitor(trace);
    const auto neural = [argv](const TextRequest& /*request*/) { hand_over(argv); };
    add_text_commands(program, {.train = neural, .evaluate = neural, .predict = neural});
  });
}
