#pragma once

#include <vector>

#include "base/progress.h"
#include "logic/rules/mining.h"
#include "logic/rules/rules.h"

namespace interlock {

// How a mined rule stands to an expert's rules, hard and soft.
enum class Standing {
  added,         // It says something new.
  implied,       // The expert's rules say it already, or forbid its premise.
  contradicted,  // With them, and the rules added before it, a label could no longer hold.
};

const char* to_string(Standing standing);

// One for each mined rule, with a note for each that is not added. Throws an InputError if the expert's hard rules
// contradict each other.
std::vector<Standing> compare_with_expert(const Rules& expert, const std::vector<MinedRule>& mined,
                                          const Progress& progress = {});

// The expert's rules unchanged, then the mined rules that stand as `added`.
Rules merge_rules(const Rules& expert, const std::vector<MinedRule>& mined, const Progress& progress = {});

}  // namespace interlock
