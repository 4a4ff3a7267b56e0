#pragma once

#include "data/tables/table.h"

namespace interlock {

struct SequenceOptions {
  Path stimuli;
  TableOptions table;

  void describe(auto&& option) {
    option("stimuli", stimuli, "The folder that the paths start from; by default the table's, or else the spec's");
    table.describe(option);
  }
};

}  // namespace interlock
