#pragma once

#include <string>

namespace interlock {

struct EvaluateOptions {
  bool include_trained = false;
  std::string enforce = "hard";

  void describe(auto&& option) {
    option("include_trained", include_trained, "Also score the reports that the model was trained on");
    describe_enforcement(option);
  }

  void describe_enforcement(auto&& option) {
    option("enforce", enforce, "Which rules every answer keeps: hard, all or none");
  }
};

}  // namespace interlock
