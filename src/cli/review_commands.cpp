#include "cli/review_commands.h"

#include <memory>

namespace interlock::cli {

void add_review_commands(Command program, const ReviewActions& actions) {
  const auto request = std::make_shared<ReviewRequest>();
  Command review = program.group("review", "Read the log that `serve --review` keeps");
  const auto add = [&](const char* name, const char* summary, const char* example, const auto& action) {
    Command command = review.command(name, summary, example);
    command.required("LOG", request->log, "The review log").json(request->json).action([request, action] {
      action(*request);
      return Exit::done;
    });
    return command;
  };
  add("status", "Count the reports that are waiting, accepted and corrected", "interlock review status review.db",
      actions.status);
  add("export", "Write the reviewed reports as training data or as a spreadsheet",
      "interlock review export review.db -o reviewed.jsonl", actions.export_decisions)
      .required("-o,--output", request->output, "A .jsonl or .csv file")
      .option("sample", request->sample, "all; or doubtful to train on, and random to compare models on");
}

}  // namespace interlock::cli
