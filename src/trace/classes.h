#pragma once

#include <string>
#include <vector>

#include "monitor/knowledge.h"

namespace interlock {

// What the network tells apart. A class is a folder of the spec, or TYPE/VALUE for a value that has none, so
// variables that show the same things learn from each other's stimuli.
struct Classes {
  std::vector<std::string> names;
  // By variable and value. Empty for a variable that is not perceived.
  std::vector<std::vector<std::size_t>> of_value;

  std::vector<bool> perceived() const;
};

// `names` keep their places, and any further classes follow them.
Classes find_classes(const Spec& spec, const Knowledge& knowledge, const std::vector<bool>& perceived,
                     std::vector<std::string> names = {});

}  // namespace interlock
