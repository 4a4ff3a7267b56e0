#include "logic/automata/terms.h"

#include <stdexcept>

#include "logic/automata/ticks.h"
#include "logic/diagram/builder.h"

namespace interlock {

Terms::Terms(const Formula& formula, const std::vector<std::string>& also, Duration tick, bool forgiving)
    : tick_(tick),
      clock_atoms_(tick.count() == 0 ? 0
                   : forgiving       ? 2
                                     : 1) {
  add({});
  if (clock_atoms_ > 0) read(atom(std::string(kTickAtom)));
  if (clock_atoms_ > 1) read(atom(std::string(kForgiveAtom)));
  root_ = read(formula);
  for (const std::string& name : also) read(atom(name));
}

Terms::Literal Terms::read(const Formula& formula) {
  std::vector<Literal> operands;
  operands.reserve(formula.operands.size());
  for (const Formula& operand : formula.operands) operands.push_back(read(operand));
  switch (formula.kind) {
    case Formula::Kind::falsity:
      return kFalse;
    case Formula::Kind::truth:
      return kTrue;
    case Formula::Kind::atom: {
      const auto [entry, added] = atom_literals_.try_emplace(formula.name);
      if (added) {
        entry->second = add({Kind::atom, static_cast<std::uint32_t>(atoms_.size())});
        atoms_.push_back(formula.name);
      }
      return entry->second;
    }
    case Formula::Kind::negation:
      return negation(operands[0]);
    case Formula::Kind::conjunction:
      return all(operands);
    case Formula::Kind::disjunction:
      std::ranges::transform(operands, operands.begin(), negation);
      return negation(all(operands));
    case Formula::Kind::implication:
      return negation(all({operands[0], negation(operands[1])}));
    case Formula::Kind::equivalence:
      return equivalence(operands[0], operands[1]);
    case Formula::Kind::last:
      return negation(next(kTrue));
    case Formula::Kind::next:
      return next(operands[0]);
    case Formula::Kind::weak_next:
      return negation(next(negation(operands[0])));
    case Formula::Kind::eventually:
      return eventually(operands[0], formula.bounds);
    case Formula::Kind::always:
      return negation(eventually(negation(operands[0]), formula.bounds));
    case Formula::Kind::until:
      return until(operands[0], operands[1]);
    case Formula::Kind::release:
      return negation(until(negation(operands[0]), negation(operands[1])));
    case Formula::Kind::weak_until:
      return negation(until(negation(operands[1]), all({negation(operands[0]), negation(operands[1])})));
    default:
      throw std::invalid_argument("not a future-time formula");
  }
}

Terms::Literal Terms::add(Term term) {
  const auto [entry, added] = literals_.try_emplace(std::move(term), static_cast<Literal>(2 * terms_.size()));
  if (!added) return entry->second;
  terms_.push_back(&entry->first);
  const Kind kind = entry->first.kind;
  Extent whole{.temporal = kind >= Kind::next};
  if (kind == Kind::atom) whole.first_atom = whole.last_atom = entry->first.number;
  for (const Literal operand : entry->first.operands) {
    const Extent& part = extent(operand);
    whole = {whole.temporal || part.temporal, std::min(whole.first_atom, part.first_atom),
             std::max(whole.last_atom, part.last_atom)};
  }
  extents_.push_back(whole);
  if ((kind == Kind::atom || kind >= Kind::next) && ++variables_ > kMaxVariables) {
    throw InputError(
        "the formula passes the limit of {} distinct atoms and temporal operators, of which F[a..b] and "
        "G[a..b] count as a + 1",
        kMaxVariables);
  }
  return entry->second;
}

Terms::Literal Terms::all(const std::vector<Literal>& operands) {
  std::vector<Literal> flat;
  for (const Literal operand : operands) {
    const Term& term = (*this)[operand];
    if (term.kind == Kind::conjunction && !is_negated(operand)) {
      flat.insert(flat.end(), term.operands.begin(), term.operands.end());
    } else if (operand != kTrue) {
      flat.push_back(operand);
    }
  }
  std::ranges::sort(flat);
  flat.erase(std::unique(flat.begin(), flat.end()), flat.end());
  if (flat.empty()) return kTrue;
  const auto opposed = [](Literal a, Literal b) { return a == negation(b); };
  if (flat.front() == kFalse || std::ranges::adjacent_find(flat, opposed) != flat.end()) return kFalse;
  return flat.size() == 1 ? flat.front() : add({Kind::conjunction, 0, std::move(flat)});
}

Terms::Literal Terms::equivalence(Literal a, Literal b) {
  const Literal sign = (a ^ b) & 1;
  const Literal first = positive(std::min(a, b));
  const Literal second = positive(std::max(a, b));
  if (first == second) return kTrue ^ sign;
  return (first == kTrue ? second : add({Kind::equivalence, 0, {first, second}})) ^ sign;
}

Terms::Literal Terms::next(Literal operand) { return operand == kFalse ? kFalse : add({Kind::next, 0, {operand}}); }

Terms::Literal Terms::until(Literal a, Literal b) {
  if (positive(b) == kTrue || a == kFalse || a == b) return b;
  return add({Kind::until, 0, {a == negation(b) ? kTrue : a, b}});
}

Terms::Literal Terms::eventually(Literal operand, const std::optional<Bounds>& bounds) {
  if (!bounds) return until(kTrue, operand);
  if (bounds->first > bounds->last) throw std::invalid_argument("a formula's bounds are in the wrong order");
  if (bounds->timed) {
    const Bounds ticks = in_ticks(*bounds, tick_);
    return add(
        {Kind::timed, static_cast<std::uint32_t>(ticks.last), {operand}, static_cast<std::uint32_t>(ticks.first)});
  }
  Literal result = operand;
  if (const auto wait = static_cast<std::uint32_t>(bounds->last - bounds->first);
      wait > 0 && positive(operand) != kTrue) {
    longest_waits_[operand] = std::max(longest_waits_[operand], wait);
    result = add({Kind::within, wait, {operand}});
  }
  for (std::uint64_t step = 0; step < bounds->first; ++step) result = next(result);
  return result;
}

}  // namespace interlock
