#include "logic/rules/augment.h"

#include "logic/asp/audit.h"

namespace interlock {

Augmented augment(const Rules& rules, const LabelNames& names, const LabelMatrix& labels) {
  const Audit audit = audit_rules(rules, names, labels);
  std::vector<std::pair<std::size_t, std::size_t>> repairs;  // A row, and the column to set in its copy.
  for (std::size_t i = 0; i < rules.size(); ++i) {
    const Formula& formula = rules[i].formula;
    if (formula.kind != Formula::Kind::implication || formula.operands[1].kind != Formula::Kind::atom) continue;
    if (const std::optional<std::size_t> conclusion = names.find(formula.operands[1].name)) {
      for (const std::size_t row : audit.rules[i].violators) repairs.emplace_back(row, *conclusion);
    }
  }
  std::ranges::stable_sort(repairs, {}, &std::pair<std::size_t, std::size_t>::first);

  Augmented extra{.labels = LabelMatrix(0, labels.columns())};
  for (const auto& [row, column] : repairs) {
    extra.sources.push_back(row);
    extra.labels.append(labels.row(row));
    extra.labels(extra.labels.rows() - 1, column) = Truth::yes;
  }
  return extra;
}

}  // namespace interlock
