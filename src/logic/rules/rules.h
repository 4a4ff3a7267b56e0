#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/files.h"
#include "base/labels.h"
#include "logic/syntax/formula.h"

namespace interlock {

// What must, or should, be true of each report's labels.
struct Rule {
  Formula formula;
  std::optional<double> weight;  // In (0, 1]. A rule without one is hard.
  Location where;

  bool hard() const { return !weight; }
};

using Rules = std::vector<Rule>;

Rules read_rules(const Path& path);
// `file` names the text in messages.
Rules parse_rules(std::string_view text, const std::string& file);
// The same where rules may have temporal operators, and so speak of a sequence of reports.
Rules read_sequence_rules(const Path& path);

// `0.85: "A" -> "B"`.
std::string to_string(const Rule& rule);
// `soft_rule("A", "B", 0.85).`, or as above for a rule that is hard or does not link two labels.
std::string to_paper_form(const Rule& rule);
// A rule a line. `parse_rules` reads back the same formulas and weights.
std::string to_text(const Rules& rules);

// Whether the rule is an implication from one label to another.
bool links_two_labels(const Rule& rule);

// The labels that the rules mention, in order of appearance.
LabelNames labels_of(const Rules& rules);

Rules rename_labels(Rules rules, const std::function<std::string(std::string_view)>& rename);

// Throws an InputError that locates each label that `names` lacks, and suggests the nearest.
void require_labels(const Rules& rules, const LabelNames& names);

// The rules' labels that `names` lacks, for data that need not use every label, such as predictions.
// Throws an InputError if one looks like another spelling of a name, or if the rules and `names` share no label.
// Two names that are both in `vocabulary`, such as those of the true labels, are known to be different labels.
std::vector<std::string> absent_labels(const Rules& rules, const LabelNames& names, const LabelNames& vocabulary = {});

}  // namespace interlock
