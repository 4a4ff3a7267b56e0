#pragma once

#include <span>
#include <vector>

#include "logic/diagram/builder.h"
#include "logic/rules/circuit.h"
#include "logic/rules/rules.h"

namespace interlock {

// The circuit as a condition, where that of a label's column is `input(column)`.
NodeId condition_of(const Circuit& circuit, DiagramBuilder& builder, const std::function<NodeId(std::size_t)>& input);

// Rules that are linked by their labels. Separate groups can be solved separately.
struct RuleGroup {
  std::vector<std::size_t> labels;  // Depth first, so that those of one rule lie close together.
  std::vector<std::size_t> rules;
};

// Of the `chosen` circuits.
std::vector<RuleGroup> group_rules(std::span<const Circuit> circuits, std::span<const std::size_t> chosen);

// One root, which says whether the labels keep every rule that is not excused.
struct GroupDiagram {
  // What a variable stands for: a label, or that a rule is excused.
  struct Meaning {
    bool is_excuse = false;
    std::size_t index = 0;
  };

  Diagram diagram;
  std::vector<Meaning> variables;
};

// `excusable` is by rule. Throws OverBudget past `max_nodes`.
GroupDiagram compile_group(const RuleGroup& group, std::span<const Circuit> circuits,
                           const std::vector<bool>& excusable, std::size_t max_nodes);

// Throws an InputError if a rule has a label that `names` lacks.
std::vector<Circuit> to_circuits(const Rules& rules, const LabelNames& names);

}  // namespace interlock
