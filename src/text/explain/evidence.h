#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "text/explain/sentences.h"
#include "text/model.h"

namespace interlock {

// A sentence that speaks for a label.
struct Support {
  Sentence sentence;
  float weight = 0;  // How far the label's log odds fall without it. Positive.
};

// For each of `labels`, which are columns of the model, at most `most` sentences, the strongest first. A label that no
// sentence supports has none, nor has any label of a model that reads lists of features.
//
// The report is scored again without each sentence in turn, so a call costs as much as predicting that many reports,
// however many labels are wanted. The cost is bounded: of a long report, only the sentences that score highest alone
// are tried, at most 48 and 256 KB of text in all, and nothing past its first 32 KB is read.
std::vector<std::vector<Support>> find_evidence(const TextModel& model, std::string_view text,
                                                std::span<const std::size_t> labels, std::size_t most = 3);

}  // namespace interlock
