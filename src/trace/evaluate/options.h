#pragma once

#include <string>

namespace interlock {

// Parts of a trained pipeline that can be exchanged, to see what each gives.
struct InferenceOptions {
  std::string logic = "own";
  std::string prior = "learned";
  bool calibration = true;

  void describe(auto&& option) {
    option("logic", logic, "own for the model's, exact for the joint filter, or fuzzy for the paper's automaton");
    option("prior", prior, "learned for the model's, or uniform");
    option("calibration", calibration, "Calibrate the network's output (on)");
  }
};

}  // namespace interlock
