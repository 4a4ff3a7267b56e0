#pragma once

#include "cli/text_commands.h"
#include "text/explain/options.h"

namespace interlock::cli {

// The arguments of `text explain`, `index`, `suspects` and `compare`.
struct AnalysisRequest : TextRequest {
  Path new_model;
  Path index;
  Path scores;
  ExplainOptions explaining;
  std::vector<std::string> only;
  std::string sample = "auto";
  int top = 100;
};

struct AnalysisActions {
  std::function<void(const AnalysisRequest&)> explain;
  std::function<void(const AnalysisRequest&)> index;
  std::function<void(const AnalysisRequest&)> suspects;
  std::function<void(const AnalysisRequest&)> compare;
};

// Adds them to the group `text`, which must be there.
void add_analysis_commands(Command program, const AnalysisActions& actions);

}  // namespace interlock::cli
