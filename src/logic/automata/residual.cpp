#include "logic/automata/residual.h"

#include <algorithm>

namespace interlock {
namespace {

using Kind = Formula::Kind;

Formula constant(bool value) { return {.kind = value ? Kind::truth : Kind::falsity}; }
bool is_constant(const Formula& formula) { return formula.kind == Kind::truth || formula.kind == Kind::falsity; }
bool is_junction(Kind kind) { return kind == Kind::conjunction || kind == Kind::disjunction; }

Formula negated(Formula formula) {
  if (is_constant(formula)) return constant(formula.kind == Kind::falsity);
  if (formula.kind == Kind::negation) return std::move(formula.operands.front());
  return unary(Kind::negation, std::move(formula));
}

// Whether `a` implies `b`, by their bounds or by being equal.
bool plainly_implies(const Formula& a, const Formula& b) {
  if (a.kind == Kind::negation && b.kind == Kind::negation) return plainly_implies(b.operands[0], a.operands[0]);
  if (a.kind != b.kind || !a.bounds || !b.bounds) return a == b;
  if (a.bounds->timed != b.bounds->timed || a.bounds->running != b.bounds->running) return false;
  const auto inside = [](Bounds x, Bounds y) { return y.first <= x.first && x.last <= y.last; };
  return (a.kind == Kind::eventually ? inside(*a.bounds, *b.bounds) : inside(*b.bounds, *a.bounds)) &&
         a.operands == b.operands;
}

Formula connect(Kind kind, std::vector<Formula> operands);

// Simplifies the connectives of `formula`, given the value of `known`. Returns whether anything changed.
bool assume(Formula& formula, const Formula& known, bool value) {
  if (value ? plainly_implies(known, formula) : plainly_implies(formula, known)) {
    formula = constant(value);
    return true;
  }
  if (known.kind == Kind::negation) return assume(formula, known.operands[0], !value);
  if (formula.kind < Kind::negation || formula.kind > Kind::equivalence) return false;
  bool changed = false;
  for (Formula& operand : formula.operands) changed |= assume(operand, known, value);
  if (changed) formula = connect(formula.kind, std::move(formula.operands));
  return changed;
}

// Each operand of a conjunction matters only where the others are true, and of a disjunction where they are false.
Formula junction(Kind kind, std::vector<Formula> operands) {
  const bool neutral = kind == Kind::conjunction;
  std::vector<Formula> flat;
  for (Formula& operand : operands) {
    if (operand.kind == kind) {
      std::ranges::move(operand.operands, std::back_inserter(flat));
    } else if (!is_constant(operand)) {
      flat.push_back(std::move(operand));
    } else if (operand != constant(neutral)) {
      return constant(!neutral);
    }
  }
  bool changed = false;
  for (Formula& operand : flat) {
    for (const Formula& other : flat) {
      if (&other != &operand && !is_constant(other)) changed |= assume(operand, other, neutral);
    }
  }
  return changed ? junction(kind, std::move(flat)) : chain(kind, std::move(flat));
}

Formula connect(Kind kind, std::vector<Formula> operands) {
  if (is_junction(kind)) return junction(kind, std::move(operands));
  if (kind == Kind::negation) return negated(std::move(operands[0]));
  Formula& a = operands[0];
  Formula& b = operands[1];
  if (a == b) return constant(true);
  if (a.kind == Kind::truth) return std::move(b);
  if (b.kind == Kind::falsity) return negated(std::move(a));
  if (!is_constant(a) && !is_constant(b)) return {.kind = kind, .operands = std::move(operands)};
  if (kind == Kind::implication) return constant(true);
  return a.kind == Kind::falsity ? negated(std::move(b)) : std::move(a);
}

Formula both(Kind kind, Formula a, Formula b) {
  return junction(kind, binary(kind, std::move(a), std::move(b)).operands);
}

// The bounds that are left after a step.
Formula shifted(Formula formula) {
  if (!formula.bounds) return formula;
  if (formula.bounds->timed) {
    formula.bounds->running = true;
    return formula;
  }
  const std::uint64_t first = formula.bounds->first;
  const std::uint64_t last = formula.bounds->last;
  if (last == 0) return constant(formula.kind == Kind::always);
  if (last == 1) return std::move(formula.operands.front());
  formula.bounds = {first == 0 ? 0 : first - 1, last - 1};
  return formula;
}

}  // namespace

Formula after_time(const Formula& formula, Duration time, std::optional<bool> excused) {
  if (formula.bounds && formula.bounds->running) {
    const auto passed = static_cast<std::uint64_t>(time.count());
    Bounds left = *formula.bounds;
    if (left.last < passed) return constant(excused.value_or(formula.kind == Kind::always));
    left.first -= std::min(left.first, passed);
    left.last -= passed;
    return {.kind = formula.kind, .operands = formula.operands, .bounds = left};
  }
  if (formula.kind < Kind::negation || formula.kind > Kind::equivalence) return formula;
  std::vector<Formula> operands;
  operands.reserve(formula.operands.size());
  for (const Formula& operand : formula.operands) {
    const bool is_negated = formula.kind == Kind::negation || (formula.kind == Kind::implication && operands.empty());
    operands.push_back(after_time(operand, time, excused ? std::optional(*excused != is_negated) : excused));
  }
  return connect(formula.kind, std::move(operands));
}

Formula residual(const Formula& formula, const std::unordered_set<std::string_view>& true_atoms) {
  const auto of = [&](std::size_t operand) { return residual(formula.operands[operand], true_atoms); };
  switch (formula.kind) {
    case Kind::falsity:
    case Kind::last:
      return constant(false);
    case Kind::truth:
      return constant(true);
    case Kind::atom:
      return constant(true_atoms.contains(formula.name));
    case Kind::next:
    case Kind::weak_next:
      return formula.operands.front();
    case Kind::eventually:
    case Kind::always:
      if (formula.bounds && formula.bounds->first > 0) return shifted(formula);
      return both(formula.kind == Kind::always ? Kind::conjunction : Kind::disjunction, of(0), shifted(formula));
    case Kind::until:
    case Kind::weak_until:
      return both(Kind::disjunction, of(1), both(Kind::conjunction, of(0), formula));
    case Kind::release:
      return both(Kind::conjunction, of(1), both(Kind::disjunction, of(0), formula));
    default:
      std::vector<Formula> operands;
      operands.reserve(formula.operands.size());
      for (std::size_t i = 0; i < formula.operands.size(); ++i) operands.push_back(of(i));
      return connect(formula.kind, std::move(operands));
  }
}

}  // namespace interlock
