#include "cli/trace_commands.h"

#include <memory>

#include "cli/groups.h"

namespace interlock::cli {

void add_trace_commands(Command program, const TraceActions& actions) {
  const auto request = std::make_shared<TraceRequest>();
  const auto finish = [&](Command command, const std::function<void(const TraceRequest&)>& action) {
    command.json(request->json).action([request, action] {
      action(*request);
      return Exit::done;
    });
  };
  // These networks have one precision.
  const auto on_device = [&](Command command) {
    request->device.describe([&](const char* name, auto& value, const char* help) {
      if (std::string_view(name) != "precision") command.option(name, value, help);
    });
    return command;
  };
  Command trace = program.group("trace", "Learn from sequences of sounds or images, and monitor live readings");

  finish(trace
             .command("synthesise", "Fill a spec's folders with synthetic sounds, to try it before recording any",
                      "interlock trace synthesise examples/traces/two_sensors.yml -o stimuli")
             .required("SPEC", request->spec, "The spec, in YAML")
             .required("-o,--output", request->output, "The folder that the spec's paths will start from")
             .option("clips", request->clips, "For each value in each split"),
         actions.synthesise);

  add_trace_generate(trace);

  finish(on_device(trace
                       .command("train", "Learn to read a spec's variables from sounds or images",
                                "interlock trace train liveness.yml liveness -o model --stimuli stimuli")
                       .required("SPEC", request->spec, "The spec, in YAML")
                       .required("DIR", request->data, "A folder with sequence_train.csv, or a table of sequences")
                       .required("-o,--output", request->output, "The folder to save the model in")
                       .options(request->training)
                       .options(request->saving)
                       .options(request->page)
                       .options(request->reading)),
         actions.train);

  finish(on_device(trace
                       .command("evaluate", "Score each stage of a model, and give each sequence's verdict",
                                "interlock trace evaluate model liveness --stimuli stimuli")
                       .required("MODEL", request->model, "The folder that `trace train` wrote")
                       .required("DIR", request->data, "A folder with sequence_SPLIT.csv, or a table of sequences")
                       .option("split", request->split, "Which of the folder's tables to read")
                       .options(request->inference)
                       .options(request->page)
                       .options(request->reading)),
         actions.evaluate);

  Command monitor = trace.command(
      "monitor", "Answer each JSON line of readings on standard input with a line of verdicts",
      R"(echo '{"values": {"alarm": 0.9, "reset": false}}' | interlock trace monitor --formula 'G(alarm -> F reset)')");
  monitor.optional("SPEC", request->spec, "A spec, whose variables the lines give, or a model, which also reads files")
      .optional("--formula", request->property.text, "An LTLf formula, whose atoms the lines give");
  request->property.add_options(monitor)
      .options(request->monitoring)
      .option("state", request->state, "A file to go on from, and to keep the open streams in")
      .option("stimuli", request->reading.stimuli, "With a model: the folder that the lines' paths start from")
      .option("prior", request->inference.prior, "With a model: learned for its own, or uniform");
  finish(on_device(monitor), [with_model = actions.monitor](const TraceRequest& given) {
    std::filesystem::is_directory(given.spec) && !given.property.given() ? with_model(given) : monitor_property(given);
  });
}

}  // namespace interlock::cli
