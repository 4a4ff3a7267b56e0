#include "cli/analysis_commands.h"

#include <memory>

namespace interlock::cli {

void add_analysis_commands(Command program, const AnalysisActions& actions) {
  const auto request = std::make_shared<AnalysisRequest>();
  const auto finish = [&](Command command, const std::function<void(const AnalysisRequest&)>& action) {
    command.options(request->reading).json(request->json).action([request, action] {
      action(*request);
      return Exit::done;
    });
  };
  const char* const coded_help = "Reports with text and labels";
  const char* const overwrite_help = "Replace a file that is there";
  Command text = program.find("text");

  Command explain = text.command("explain", "Show the sentences, rules and similar reports behind each label",
                                 "interlock text explain model new.csv --index archive.index")
                        .required("MODEL", request->model, "The folder that `text train` wrote")
                        .required("DATA", request->data, "Reports with text")
                        .option("only", request->only, "The id of a report to explain; repeat it for several")
                        .option("index", request->index, "The file that `text index` wrote")
                        .options(request->explaining)
                        .option("rules", request->rules, "Apply these rules, in place of the model's soft ones");
  request->evaluation.describe_enforcement(
      [&](const char* name, auto& value, const char* help) { explain.option(name, value, help); });
  finish(explain.options(request->device), actions.explain);

  finish(text.command("index", "Index coded reports, for `text explain` to find similar ones",
                      "interlock text index exports/*.csv -o archive.index")
             .required("DATA", request->data, coded_help)
             .required("-o,--output", request->output, "The file to write, which is as confidential as the reports")
             .option("overwrite", request->saving.overwrite, overwrite_help),
         actions.index);

  finish(
      text.command("suspects", "Rank the reports whose labels are probably wrong",
                   "interlock text suspects exports/*.csv --rules coding.rules -o suspects.csv")
          .required("DATA", request->data, coded_help)
          .option("rules", request->rules, "A file of hard and soft rules, which count against labels that break them")
          .option("top", request->top, "How many reports to list; 0 for all")
          .optional("-o,--output", request->output, "Also write them, with their text, to this .csv file")
          .option("scores", request->scores, "Write every report's out-of-fold scores to this .jsonl file")
          .option("overwrite", request->saving.overwrite, overwrite_help)
          .option("seed", request->training.seed, "Fixes the folds"),
      actions.suspects);

  finish(text.command("compare", "Show what got better and worse from one model to another",
                      "interlock text compare model retrained this-month.csv")
             .required("OLD", request->model, "The model in use")
             .required("NEW", request->new_model, "The model that might replace it")
             .required("DATA", request->data, coded_help)
             .option("sample", request->sample,
                     "Which rows of a review's export: random, doubtful or all; auto is random if rows are so marked")
             .options(request->evaluation)
             .options(request->device),
         actions.compare);
}

}  // namespace interlock::cli
