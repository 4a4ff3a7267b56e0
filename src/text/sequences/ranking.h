#pragma once

#include "text/model.h"
#include "text/sequences/sequences.h"

namespace interlock {

struct RankedGroup {
  struct Involved {
    std::size_t row = 0;
    std::vector<std::string> labels;  // Those of the rules that it has, in the likeliest way to break them.
  };

  std::string name;
  std::size_t reports = 0;
  double violated = 0;  // The probability that a temporal rule is broken for good.
  double pending = 0;   // Or that one still waits for a report.
  std::string obligation;
  std::vector<Involved> involved;
};

// Holds each group's label probabilities to all the temporal rules at once, exactly, given that each report keeps the
// model's hard rules and the others among `rules`. The likeliest violation comes first.
// Throws an InputError if there is no temporal rule.
std::vector<RankedGroup> rank_groups(const TextModel& model, const Rules& rules, const Reports& reports,
                                     const GroupingOptions& columns, const Progress& progress = {});

Json ranking_json(const std::vector<RankedGroup>& groups, const Reports& reports);

}  // namespace interlock
