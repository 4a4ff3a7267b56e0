#include "logic/asp/audit.h"

#include <limits>

#include "logic/asp/solver.h"

namespace interlock {
namespace {

// Nodes in one ground program: enough to repay starting a solver, few enough to stay small.
constexpr std::size_t kChunkNodes = 20'000;

double share(std::size_t part, std::size_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

// What makes a rule active, short of violating it.
Formula premise_of(const Formula& formula) {
  if (formula.kind == Formula::Kind::implication) return formula.operands[0];
  Formula any_label{.kind = Formula::Kind::disjunction};
  for_each_atom(formula, [&](const Formula& label) { any_label.operands.push_back(label); });
  return any_label;
}

// The reports, grouped by their values in some columns. A rule treats the reports of a group alike.
struct Patterns {
  std::vector<std::size_t> of_row;
  std::vector<std::size_t> examples;  // A row of each.
};

// Each column splits the groups so far three ways.
Patterns patterns_in(const LabelMatrix& labels, std::span<const std::size_t> columns) {
  constexpr std::size_t kNew = std::numeric_limits<std::size_t>::max();
  Patterns patterns{.of_row = std::vector<std::size_t>(labels.rows())};
  if (labels.rows() > 0) patterns.examples = {0};
  for (const std::size_t column : columns) {
    Matrix<std::size_t> split(patterns.examples.size(), 3, kNew);
    patterns.examples.clear();
    for (std::size_t row = 0; row < labels.rows(); ++row) {
      std::size_t& pattern = split(patterns.of_row[row], static_cast<std::size_t>(labels(row, column)));
      if (pattern == kNew) {
        pattern = patterns.examples.size();
        patterns.examples.push_back(row);
      }
      patterns.of_row[row] = pattern;
    }
  }
  return patterns;
}

// Asks clingo, many at a time, whether a report's unknown labels can be chosen so that a circuit has a given value.
// No two questions share an unknown, so one answer set that says yes to a maximal set of them settles them all.
class Questions {
 public:
  void ask(const Circuit& circuit, bool value, std::span<const Truth> report) {
    Solver& solver = solver_ ? *solver_ : solver_.emplace();
    bool open = false;
    const Literal output = solver.add(circuit, [&](std::size_t column) {
      if (report[column] != Truth::unknown) return report[column] == Truth::yes ? solver.truth() : -solver.truth();
      open = true;
      return solver.choice();
    });
    pending_.push_back(value ? output : -output);
    if (open) solver.prefer(pending_.back());
    nodes_ += circuit.inputs.size() + circuit.gates.size();
    if (nodes_ >= kChunkNodes) settle();
  }

  // In the order asked.
  std::vector<bool> answers() {
    settle();
    return std::move(answers_);
  }

 private:
  void settle() {
    if (!solver_) return;
    const std::vector<bool> values = solver_->solve({}, pending_).values;
    answers_.insert(answers_.end(), values.begin(), values.end());
    solver_.reset();
    pending_.clear();
    nodes_ = 0;
  }

  std::optional<Solver> solver_;
  std::vector<Literal> pending_;
  std::size_t nodes_ = 0;
  std::vector<bool> answers_;
};

RuleAudit audit_rule(const Formula& formula, const LabelNames& names, const LabelMatrix& labels) {
  const Circuit rule = to_circuit(formula, names);
  const Circuit premise = to_circuit(premise_of(formula), names);
  const Patterns patterns = patterns_in(labels, rule.inputs);
  Questions questions;
  for (const std::size_t row : patterns.examples) {
    questions.ask(rule, true, labels.row(row));
    questions.ask(rule, false, labels.row(row));
    questions.ask(premise, false, labels.row(row));
  }
  const std::vector<bool> answers = questions.answers();

  RuleAudit audit;
  for (std::size_t row = 0; row < labels.rows(); ++row) {
    const std::size_t first = 3 * patterns.of_row[row];
    const bool may_hold = answers[first];
    const bool may_fail = answers[first + 1];
    const bool may_lack_premise = answers[first + 2];
    if (may_hold && may_fail) {
      ++audit.masked;
      continue;
    }
    if (may_fail) audit.violators.push_back(row);
    if (may_fail || !may_lack_premise) ++audit.active;
  }
  audit.violations = audit.violators.size();
  return audit;
}

}  // namespace

double RuleAudit::rate() const { return 100 * share(violations, active); }
double Audit::rate() const { return 100 * share(violations, active); }
double Audit::per_document() const { return share(violations, documents); }

Audit audit_rules(const Rules& rules, const LabelNames& names, const LabelMatrix& labels) {
  if (labels.columns() != names.size()) throw std::invalid_argument("the audit needs a name for each column");
  require_labels(rules, names);
  Audit audit{.documents = labels.rows()};
  for (const Rule& rule : rules) {
    const RuleAudit& result = audit.rules.emplace_back(audit_rule(rule.formula, names, labels));
    audit.violations += result.violations;
    if (rule.hard()) audit.hard_violations += result.violations;
    audit.active += result.active;
    audit.masked += result.masked;
  }
  return audit;
}

}  // namespace interlock
