#pragma once

// The semantics of LTLf, word for word, and random formulas to try it on.

#include <algorithm>
#include <span>

#include "base/random.h"
#include "logic/automata/automaton.h"
#include "logic/syntax/formula.h"

namespace interlock::test {

// Steps over the atoms a, b, c and so on, a bit for each.
using Word = std::vector<unsigned>;

// Whether it holds at the first of the steps, of which there is at least one.
inline bool holds(const Formula& formula, std::span<const unsigned> steps) {
  using enum Formula::Kind;
  const auto at = [&](std::size_t operand, std::size_t step) {
    return holds(formula.operands[operand], steps.subspan(step));
  };
  const auto now = [&](const Formula& operand) { return holds(operand, steps); };
  // The first step in the bounds at which the operand has that value, or the number of steps.
  const auto first = [&](std::size_t operand, bool value) {
    const Bounds bounds = formula.bounds.value_or(Bounds{0, UINT32_MAX});
    for (std::size_t step = bounds.first; step <= bounds.last && step < steps.size(); ++step) {
      if (at(operand, step) == value) return step;
    }
    return steps.size();
  };
  switch (formula.kind) {
    case falsity:
      return false;
    case truth:
      return true;
    case atom:
      return (steps[0] >> (formula.name[0] - 'a')) % 2 != 0;
    case negation:
      return !at(0, 0);
    case conjunction:
      return std::ranges::all_of(formula.operands, now);
    case disjunction:
      return std::ranges::any_of(formula.operands, now);
    case implication:
      return !at(0, 0) || at(1, 0);
    case equivalence:
      return at(0, 0) == at(1, 0);
    case last:
      return steps.size() == 1;
    case next:
      return steps.size() > 1 && at(0, 1);
    case weak_next:
      return steps.size() == 1 || at(0, 1);
    case eventually:
      return first(0, true) < steps.size();
    case always:
      return first(0, false) == steps.size();
    case until:
      return first(1, true) < steps.size() && first(1, true) <= first(0, false);
    case weak_until:
      return first(1, true) <= first(0, false);
    case release:
      return first(1, false) == steps.size() || first(0, true) < first(1, false);
    default:
      return false;
  }
}

inline State state_after(const Automaton& automaton, const Word& word, State state = Automaton::kInitial) {
  Assignment values(automaton.variables().size());
  for (const unsigned step : word) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = (step >> (automaton.variables()[i].name[0] - 'a')) % 2;
    state = automaton.next(state, values);
  }
  return state;
}

// All of one step or more, shortest first.
inline std::vector<Word> all_words(unsigned atoms, std::size_t max_length) {
  std::vector<Word> words(1);
  for (std::size_t i = 0; words[i].size() < max_length; ++i) {
    for (unsigned step = 0; step < 1U << atoms; ++step) words.emplace_back(Word(words[i])).push_back(step);
  }
  words.erase(words.begin());
  return words;
}

inline Formula random_ltlf(Random& random, std::size_t atoms, int depth) {
  using Kind = Formula::Kind;
  if (random.below(20) == 0) return {.kind = std::vector{Kind::truth, Kind::falsity, Kind::last}[random.below(3)]};
  if (depth == 0 || random.below(6) == 0) return atom(std::string(1, static_cast<char>('a' + random.below(atoms))));
  const std::vector unary_kinds{Kind::negation, Kind::next, Kind::weak_next, Kind::eventually, Kind::always};
  const std::vector binary_kinds{Kind::conjunction, Kind::disjunction, Kind::implication, Kind::equivalence,
                                 Kind::until,       Kind::release,     Kind::weak_until};
  Formula operand = random_ltlf(random, atoms, depth - 1);
  if (random.below(2) == 0) {
    const Kind kind = binary_kinds[random.below(binary_kinds.size())];
    return binary(kind, std::move(operand), random_ltlf(random, atoms, depth - 1));
  }
  Formula formula = unary(unary_kinds[random.below(unary_kinds.size())], std::move(operand));
  if ((formula.kind == Kind::eventually || formula.kind == Kind::always) && random.below(2) == 0) {
    const auto start = static_cast<std::uint32_t>(random.below(4) / 2 * random.below(3));
    formula.bounds = Bounds{start, start + static_cast<std::uint32_t>(random.below(4))};
  }
  return formula;
}

}  // namespace interlock::test
