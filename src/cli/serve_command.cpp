#include "cli/serve_command.h"

#include <memory>

namespace interlock::cli {

bool is_trace_model(const Path& folder) { return std::filesystem::exists(folder / "spec.yml"); }

void add_serve_command(Command program, const std::function<void(const ServeRequest&)>& action) {
  const auto request = std::make_shared<ServeRequest>();
  Command serve = program.command("serve", "Code reports and monitor streams over HTTP",
                                  "interlock serve model --formula 'G(alarm -> F reset)' --port 8080");
  serve.optional("MODEL", request->models, "Text models, trace models and specs, each served under its name")
      .options(request->server)
      .options(request->reviewing)
      .option("enforce", request->enforce, "Rules that no prediction breaks: hard, all or none")
      .option("index", request->index, "The file that `text index` wrote, for similar reports in explanations")
      .options(request->device)
      .optional("--formula", request->property.text, "An LTLf formula to monitor, under the name \"formula\"");
  request->property.add_options(serve)
      .option("stimuli", request->stimuli, "With a trace model: the only folder whose files clients may name")
      .option("state", request->state, "A folder that keeps the open streams from a shutdown to the next start");
  request->monitoring.describe([&](const char* name, auto& value, const char* help) {
    if (std::string_view(name) != "strict") serve.option(name, value, help);  // No client may stop the others.
  });
  serve.json(request->json).action([request, action] {
    action(*request);
    return Exit::done;
  });
}

}  // namespace interlock::cli
