#include "logic/predicates/algebra.h"

#include <algorithm>

#include "logic/predicates/minizinc.h"

namespace interlock {
namespace {

// In pairs of terminals, some seconds' worth. An element that is stored counts as several, which bounds memory.
constexpr std::size_t kMaxWork = 200'000'000;
constexpr std::size_t kWorkPerElement = 20;

Terminal checked(bool overflowed, Terminal result) {
  if (overflowed || result > kLargestInteger || result < -kLargestInteger) throw TermError("this can exceed 2^62");
  return result;
}

}  // namespace

Terminal integers::plus(Terminal a, Terminal b) {
  Terminal result = 0;
  const bool overflowed = __builtin_add_overflow(a, b, &result);
  return checked(overflowed, result);
}

Terminal integers::minus(Terminal a, Terminal b) { return plus(a, -b); }

Terminal integers::times(Terminal a, Terminal b) {
  Terminal result = 0;
  const bool overflowed = __builtin_mul_overflow(a, b, &result);
  return checked(overflowed, result);
}

NodeId SetTerm::has(Terminal value) const {
  const auto after = steps.upper_bound(value);
  return after == steps.begin() ? Nodes::kFalse : std::prev(after)->second;
}

void Algebra::spend(std::size_t work) {
  work_ += std::min(work, kMaxWork) * kWorkPerElement;
  if (work_ > kMaxWork) throw OverBudget("gave up at the budget of {} steps of evaluation", kMaxWork / kWorkPerElement);
}

NodeId Algebra::apply(NodeId a, NodeId b, Terminal if_undefined, auto operation) {
  spend(1);
  return builder_.apply(a, b, [&](Terminal x, Terminal y) {
    ++work_;
    return x == kUndefined || y == kUndefined ? if_undefined : operation(x, y);
  });
}

NodeId Algebra::calculate(NodeId a, NodeId b, Operation operation) { return apply(a, b, kUndefined, operation); }
NodeId Algebra::compare(NodeId a, NodeId b, Operation relation) { return apply(a, b, 0, relation); }

NodeId Algebra::sign_of_sum(std::span<const NodeId> addends) {
  // The least and the most that the addends from each one on can add.
  std::vector<Terminal> least(addends.size() + 1);
  std::vector<Terminal> most(addends.size() + 1);
  for (std::size_t i = addends.size(); i-- > 0;) {
    std::vector<Terminal> values = builder_.terminals(addends[i]);
    std::erase(values, kUndefined);
    if (values.empty()) return addends[i];
    least[i] = integers::plus(least[i + 1], std::ranges::min(values));
    most[i] = integers::plus(most[i + 1], std::ranges::max(values));
  }
  NodeId sum = builder_.constant(0);
  for (std::size_t i = 0; i < addends.size(); ++i) {
    sum = apply(sum, addends[i], kUndefined, [&](Terminal x, Terminal y) {
      return std::clamp(integers::plus(x, y), -most[i + 1] - 1, -least[i + 1] + 1);
    });
  }
  return sum;
}

NodeId Algebra::is_defined(const Term& term) {
  if (const NodeId* integer = std::get_if<NodeId>(&term)) return compare(*integer, *integer, integers::equal);
  return std::holds_alternative<SetTerm>(term) ? std::get<SetTerm>(term).defined : std::get<ArrayTerm>(term).defined;
}

NodeId Algebra::undefined_unless(NodeId condition, NodeId integer) {
  return builder_.if_then_else(condition, integer, builder_.constant(kUndefined));
}

NodeId Algebra::select(NodeId integer, const std::function<NodeId(Terminal)>& choose) {
  // One map settles every value whose choice is a constant. The others take a pass for each distinct choice.
  std::vector<NodeId> varying;
  NodeId result = builder_.map(integer, [&](Terminal value) {
    ++work_;
    const NodeId choice = choose(value);
    if (Nodes::is_terminal(choice)) return builder_.value(choice);
    varying.push_back(choice);
    return Terminal{0};
  });
  std::ranges::sort(varying);
  varying.erase(std::unique(varying.begin(), varying.end()), varying.end());
  for (const NodeId choice : varying) {
    spend(1);
    const NodeId is_chosen = builder_.map(integer, [&](Terminal value) {
      ++work_;
      return choose(value) == choice;
    });
    result = builder_.if_then_else(is_chosen, choice, result);
  }
  return result;
}

void Algebra::append(ArrayTerm& array, ArrayTerm::Element element) {
  const NodeId is_sound = builder_.if_then_else(element.present, is_defined(element.value), Nodes::kTrue);
  array.defined = builder_.conjunction(array.defined, is_sound);
  array.elements.push_back(element);
}

std::vector<NodeId> Algebra::values(const ArrayTerm& array) {
  std::vector<NodeId> values;
  for (const auto [value, present] : array.elements) {
    if (present != Nodes::kTrue) {
      throw TermError(
          "an array whose length depends on the variables is supported only in sum, product, forall, "
          "exists and count");
    }
    values.push_back(value);
  }
  return values;
}

ArrayTerm Algebra::as_array(const Term& set_or_array) {
  const SetTerm* set = std::get_if<SetTerm>(&set_or_array);
  if (set == nullptr) return std::get<ArrayTerm>(set_or_array);
  ArrayTerm array{.defined = set->defined};
  for (auto step = set->steps.begin(); step != set->steps.end(); ++step) {
    if (step->second == Nodes::kFalse) continue;  // As the last one always is.
    const Terminal end = std::next(step)->first;
    spend(static_cast<std::size_t>(end) - static_cast<std::size_t>(step->first));
    for (Terminal value = step->first; value < end; ++value) {
      array.elements.push_back({builder_.constant(value), step->second});
    }
  }
  return array;
}

SetTerm Algebra::as_set(const Term& set_or_array) {
  const ArrayTerm* array = std::get_if<ArrayTerm>(&set_or_array);
  if (array == nullptr) return std::get<SetTerm>(set_or_array);
  SetTerm set{.defined = array->defined};
  for (const auto [element, present] : array->elements) {
    for (const Terminal value : builder_.terminals(element)) {
      if (value == kUndefined) continue;
      const NodeId is_it = builder_.conjunction(present, compare(element, builder_.constant(value), integers::equal));
      set.steps.try_emplace(value + 1, Nodes::kFalse);
      NodeId& member = set.steps.try_emplace(value, Nodes::kFalse).first->second;
      member = builder_.disjunction(member, is_it);
    }
  }
  return set;
}

SetTerm Algebra::range(NodeId first, NodeId last) {
  const NodeId has_first = is_defined(first);
  SetTerm set{.defined = builder_.conjunction(has_first, is_defined(last))};
  const auto add_step = [&](Terminal value) {
    const NodeId at = builder_.constant(value);
    const NodeId has_begun = compare(first, at, integers::at_most);
    set.steps[value] = builder_.conjunction(has_begun, compare(at, last, integers::at_most));
  };
  for (const Terminal value : builder_.terminals(first)) {
    if (value != kUndefined) add_step(value);
  }
  for (const Terminal value : builder_.terminals(last)) {
    if (value != kUndefined) add_step(value + 1);
  }
  return set;
}

SetTerm Algebra::combine(const SetTerm& a, const SetTerm& b, const std::function<NodeId(NodeId, NodeId)>& operation) {
  spend(a.steps.size() + b.steps.size());
  SetTerm set{.steps = a.steps, .defined = builder_.conjunction(a.defined, b.defined)};
  set.steps.insert(b.steps.begin(), b.steps.end());
  for (auto& [value, member] : set.steps) member = operation(a.has(value), b.has(value));
  return set;
}

NodeId Algebra::contains(const SetTerm& set, NodeId integer) {
  return builder_.conjunction(set.defined, select(integer, [&](Terminal value) { return set.has(value); }));
}

NodeId Algebra::is_subset(const SetTerm& a, const SetTerm& b) {
  const SetTerm outside = combine(a, b, [&](NodeId x, NodeId y) { return builder_.if_then_else(y, Nodes::kFalse, x); });
  NodeId holds = outside.defined;
  for (const auto& [value, member] : outside.steps) holds = builder_.if_then_else(member, Nodes::kFalse, holds);
  return holds;
}

}  // namespace interlock
