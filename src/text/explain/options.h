#pragma once

#include <string>
#include <vector>

namespace interlock {

struct ExplainOptions {
  int sentences = 3;
  int similar = 3;
  std::vector<std::string> also;

  void describe(auto&& option) {
    option("sentences", sentences, "The most sentences for each label");
    option("similar", similar, "The most similar reports from the index");
    option("also", also, "A label to explain even where it is not predicted; repeat it for several");
  }
};

}  // namespace interlock
