#pragma once

#include "text/decide/decider.h"
#include "text/explain/evidence.h"
#include "text/explain/index.h"
#include "text/explain/options.h"

namespace interlock {

struct LabelExplanation {
  std::size_t label = 0;
  float score = 0;
  bool predicted = false;
  std::vector<std::string> rules;  // That added it if it is predicted, and that removed it if not.
  std::vector<Support> evidence;
};

// Why a report got its labels.
struct ReportExplanation {
  // The predicted labels, then those that rules removed or the options ask for, each by falling score.
  std::vector<LabelExplanation> labels;
  std::vector<SimilarReport> similar;
};

// `decider` is the model's. `index` may be null. Throws an InputError for an unknown label in the options.
ReportExplanation explain_report(const TextModel& model, const Decider& decider, const ReportIndex* index,
                                 std::string_view id, const std::string& text, const ExplainOptions& options = {});

Json explanation_json(const ReportExplanation& explanation, const TextModel& model, std::string_view text);

}  // namespace interlock
