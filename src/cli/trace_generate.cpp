#include <memory>
#include <nlohmann/json.hpp>

#include "cli/console.h"
#include "cli/groups.h"
#include "monitor/generate/generate.h"

namespace interlock::cli {
namespace {

Json to_json(const Generation& generation) {
  Json splits = Json::array();
  for (const Generation::Split& split : generation.splits) {
    splits.push_back({{"name", split.name},
                      {"seed", split.seed},
                      {"file", split.file.string()},
                      {"sequences", split.sequences},
                      {"accepted", split.accepted},
                      {"steps", split.steps}});
  }
  return {{"states", generation.states}, {"splits", splits}};
}

void print_generation(const Generation& generation) {
  std::vector<std::vector<std::string>> rows = {{"file", "sequences", "accepted", "steps"}};
  for (const Generation::Split& split : generation.splits) {
    rows.push_back({split.file.string(), std::to_string(split.sequences), std::to_string(split.accepted),
                    std::to_string(split.steps)});
  }
  fmt::print("States: {}\n\n", generation.states);
  print_table(rows);
}

}  // namespace

void add_trace_generate(Command group) {
  struct Arguments {
    Path spec;
    Path output;
    GenerateOptions options;
    bool json = false;
  };
  const auto arguments = std::make_shared<Arguments>();
  group
      .command("generate", "Generate labelled sequences of stimuli from an LTLZinc spec",
               "interlock trace generate examples/traces/liveness.yml -o liveness --stimuli stimuli")
      .required("SPEC", arguments->spec, "The spec, in YAML")
      .required("-o,--output", arguments->output, "The folder for sequence_SPLIT.csv and the YAML files")
      .options(arguments->options)
      .json(arguments->json)
      .action([arguments] {
        const Generation generation =
            generate(read_spec(arguments->spec), arguments->output, arguments->options, console_progress());
        arguments->json ? print_json(to_json(generation)) : print_generation(generation);
        return Exit::done;
      });
}

}  // namespace interlock::cli
