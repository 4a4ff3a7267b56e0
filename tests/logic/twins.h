#pragma once

// Plain definitions to compare the library with, and random cases to compare them on.

#include <algorithm>
#include <span>

#include "base/random.h"
#include "logic/rules/rules.h"

namespace interlock::test {

inline Rules rules_of(std::string_view text) { return parse_rules(text, "coding.rules"); }

// The labels a, b, c and so on.
inline LabelNames letters(std::size_t count) {
  LabelNames names;
  for (std::size_t i = 0; i < count; ++i) names.add(std::string(1, static_cast<char>('a' + i)));
  return names;
}

// A row for each string of 0, 1 and ?.
inline LabelMatrix matrix_of(const std::vector<std::string>& rows) {
  LabelMatrix labels(rows.size(), rows.front().size());
  std::size_t next = 0;
  for (const std::string& row : rows) {
    for (const char cell : row) labels.values()[next++] = static_cast<Truth>(std::string_view("01?").find(cell));
  }
  return labels;
}

// The Lukasiewicz truth value of a formula over `letters`, which on 0 and 1 is the Boolean one.
inline double value_of(const Formula& formula, std::span<const double> values) {
  std::vector<double> x;
  double sum = 0;
  for (const Formula& operand : formula.operands) sum += x.emplace_back(value_of(operand, values));
  switch (formula.kind) {
    case Formula::Kind::falsity:
      return 0;
    case Formula::Kind::truth:
      return 1;
    case Formula::Kind::atom:
      return values[formula.name[0] - 'a'];
    case Formula::Kind::negation:
      return 1 - x[0];
    case Formula::Kind::conjunction:
      return std::max(0.0, sum - static_cast<double>(x.size() - 1));
    case Formula::Kind::disjunction:
      return std::min(1.0, sum);
    case Formula::Kind::implication:
      return std::min(1.0, 1 - x[0] + x[1]);
    case Formula::Kind::equivalence:
      return 1 - std::abs(x[0] - x[1]);
    default:
      break;
  }
  return 0;
}

// Every way to fill in a report's unknown labels.
inline std::vector<std::vector<double>> completions(std::span<const Truth> report) {
  std::vector<std::vector<double>> all(1);
  for (const Truth truth : report) {
    for (std::size_t i = all.size(); i-- > 0;) {
      all[i].push_back(truth == Truth::yes ? 1 : 0);
      if (truth != Truth::unknown) continue;
      all.push_back(all[i]);
      all.back().back() = 1;
    }
  }
  return all;
}

inline Formula random_formula(Random& random, std::size_t labels, int depth) {
  using enum Formula::Kind;
  if (random.below(30) == 0) return {.kind = random.below(2) == 0 ? truth : falsity};
  if (depth == 0 || random.below(5) == 0) return interlock::atom(letters(labels)[random.below(labels)]);
  const std::vector kinds{negation, conjunction, disjunction, implication, equivalence};
  Formula formula{.kind = kinds[random.below(kinds.size())]};
  const bool chain = formula.kind == conjunction || formula.kind == disjunction;
  formula.operands.resize(formula.kind == negation ? 1 : 2 + (chain ? random.below(2) : 0));
  for (Formula& operand : formula.operands) operand = random_formula(random, labels, depth - 1);
  return formula;
}

// About half are hard.
inline Rules random_rules(Random& random, std::size_t count, std::size_t labels, int depth) {
  Rules rules(count);
  for (Rule& rule : rules) {
    rule.formula = random_formula(random, labels, depth);
    if (random.below(2) == 0) rule.weight = 1 - random.uniform();
  }
  return rules;
}

// One label in five is unknown.
inline LabelMatrix random_labels(Random& random, std::size_t reports, std::size_t labels) {
  LabelMatrix matrix(reports, labels);
  for (Truth& truth : matrix.values()) truth = static_cast<Truth>(random.below(5) / 2);
  return matrix;
}

}  // namespace interlock::test
