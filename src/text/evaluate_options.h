#pragma once

namespace interlock {

struct EvaluateOptions {
  bool include_trained = false;

  void describe(auto&& option) {
    option("include_trained", include_trained, "Also score the reports that the model was trained on");
  }
};

}  // namespace interlock
