#include "logic/predicates/evaluator.h"

#include <algorithm>
#include <ranges>

#include "logic/predicates/functions.h"

namespace interlock {
namespace {

using Kind = Expression::Kind;

// Of expressions, generators and the definitions that they name, together.
constexpr std::size_t kMaxDepth = 1'000;

bool is_sum(const Expression& node) { return node.kind == Kind::plus || node.kind == Kind::minus; }

}  // namespace

Term Evaluator::evaluate(const Expression& expression, Bindings bindings) {
  std::swap(bindings_, bindings);
  Term result = term(expression);
  std::swap(bindings_, bindings);
  return result;
}

Term Evaluator::term(const Expression& node) {
  const auto here = [&] { return Location{file_, node.position.line, node.position.column}; };
  const std::size_t outer = depth_;
  depth_ += node.kind == Kind::comprehension ? node.operands.size() : 1;
  try {
    if (depth_ > kMaxDepth) throw TermError("nested deeper than the limit of {} levels", kMaxDepth);
    algebra_.spend(1);
    Term result = dispatch(node);
    depth_ = outer;
    return result;
  } catch (const TermError& error) {
    throw InputError(here(), "{}", error.what());
  } catch (const OverBudget& error) {
    if (outer > 0) throw;  // No one part is to blame.
    throw OverBudget(here(), "{}", error.what());
  }
}

Term Evaluator::dispatch(const Expression& node) {
  switch (node.kind) {
    case Kind::literal:
      return builder_.constant(node.number);
    case Kind::name:
      return name(node);
    case Kind::array:
      return list(node);
    case Kind::concatenation:
      return concatenation(node);
    case Kind::set:
      return set(node.operands.front());
    case Kind::comprehension: {
      ArrayTerm result;
      comprehend(node, 1, Nodes::kTrue, result);
      return result;
    }
    case Kind::index:
      return index(node);
    case Kind::conditional:
      return conditional(node);
    case Kind::call:
      return call(node);
    case Kind::conjunction:
      return conjunction(node);
    case Kind::negation:
      return builder_.negation(scalar(node.operands.front()));
    case Kind::negative:
      return algebra_.calculate(builder_.constant(0), scalar(node.operands.front()), integers::minus);
    case Kind::positive:
      return term(node.operands.front());
    case Kind::in: {
      const NodeId member = scalar(node.operands[0]);
      return algebra_.contains(set(node.operands[1]), member);
    }
    default:
      return node.operands.front().type == ValueType::set ? on_sets(node) : on_scalars(node);
  }
}

Term Evaluator::name(const Expression& node) {
  for (const auto& [bound, value] : std::views::reverse(bindings_)) {
    if (bound == node.name) return value;
  }
  const Term& global = globals_(node.name);
  if (const auto* copied = std::get_if<SetTerm>(&global)) algebra_.spend(copied->steps.size());
  if (const auto* copied = std::get_if<ArrayTerm>(&global)) algebra_.spend(copied->elements.size());
  return global;
}

ArrayTerm Evaluator::list(const Expression& node) {
  ArrayTerm result;
  for (const Expression& element : node.operands) algebra_.append(result, {scalar(element)});
  return result;
}

ArrayTerm Evaluator::concatenation(const Expression& node) {
  ArrayTerm result;
  for (const Expression& operand : node.operands) {
    const ArrayTerm part = array(operand);
    result.defined = builder_.conjunction(result.defined, part.defined);
    result.elements.insert(result.elements.end(), part.elements.begin(), part.elements.end());
  }
  return result;
}

// Adds the elements that the clauses from `clause` on give, each where `present` holds.
void Evaluator::comprehend(const Expression& node, std::size_t clause, NodeId present, ArrayTerm& result) {
  if (present == Nodes::kFalse) return;
  if (clause == node.operands.size()) return algebra_.append(result, {scalar(node.operands.front()), present});
  const Expression& part = node.operands[clause];
  if (part.kind != Kind::generator) {
    return comprehend(node, clause + 1, builder_.conjunction(present, scalar(part)), result);
  }
  const ArrayTerm source = array(part.operands.front());
  result.defined = builder_.conjunction(result.defined, builder_.if_then_else(present, source.defined, Nodes::kTrue));
  for (const ArrayTerm::Element& element : source.elements) {
    bindings_.emplace_back(part.name, element.value);
    comprehend(node, clause + 1, builder_.conjunction(present, element.present), result);
    bindings_.pop_back();
  }
}

NodeId Evaluator::index(const Expression& node) {
  const ArrayTerm source = array(node.operands[0]);
  const std::vector<NodeId> values = Algebra::values(source);
  const NodeId outside = node.type == ValueType::boolean ? Nodes::kFalse : builder_.constant(kUndefined);
  const NodeId element = algebra_.select(scalar(node.operands[1]), [&](Terminal at) {
    const bool is_inside = at >= source.first_index && at < source.first_index + std::ssize(values);
    return is_inside ? values[at - source.first_index] : outside;
  });
  return builder_.if_then_else(source.defined, element, outside);
}

// A branch that is never taken is not evaluated, and one that is undefined matters only where it is taken.
Term Evaluator::conditional(const Expression& node) {
  std::vector<std::pair<NodeId, Term>> branches;
  std::size_t at = 0;
  for (; at + 1 < node.operands.size(); at += 2) {
    const NodeId condition = scalar(node.operands[at]);
    if (condition == Nodes::kTrue) {
      ++at;
      break;
    }
    if (condition != Nodes::kFalse) branches.emplace_back(condition, term(node.operands[at + 1]));
  }
  Term result = at < node.operands.size() ? term(node.operands[at]) : Nodes::kTrue;
  for (const auto& [condition, then] : std::views::reverse(branches))
    result = choose(condition, then, result, node.type);
  return result;
}

Term Evaluator::choose(NodeId condition, const Term& then, const Term& otherwise, ValueType type) {
  const auto either = [&](NodeId a, NodeId b) { return builder_.if_then_else(condition, a, b); };
  if (std::holds_alternative<NodeId>(then)) return either(std::get<NodeId>(then), std::get<NodeId>(otherwise));
  if (type != ValueType::set) throw TermError("an if that chooses an array by the variables is not supported");
  const auto& a = std::get<SetTerm>(then);
  const auto& b = std::get<SetTerm>(otherwise);
  SetTerm chosen = algebra_.combine(a, b, either);
  chosen.defined = either(a.defined, b.defined);
  return chosen;
}

Term Evaluator::call(const Expression& node) {
  std::vector<Term> arguments;
  arguments.reserve(node.operands.size());
  for (const Expression& operand : node.operands) arguments.push_back(term(operand));
  return find_overload(node)->evaluate(algebra_, arguments);
}

NodeId Evaluator::conjunction(const Expression& node) {
  NodeId all = Nodes::kTrue;
  for (const Expression& operand : node.operands) all = builder_.conjunction(all, scalar(operand));
  return all;
}

void Evaluator::collect_addends(const Expression& node, Terminal sign, std::vector<NodeId>& addends) {
  if (!is_sum(node))
    return addends.push_back(algebra_.calculate(builder_.constant(sign), scalar(node), integers::times));
  ++depth_;
  collect_addends(node.operands[0], sign, addends);
  collect_addends(node.operands[1], node.kind == Kind::plus ? sign : -sign, addends);
  --depth_;
}

Term Evaluator::on_sets(const Expression& node) {
  const SetTerm a = set(node.operands[0]);
  const SetTerm b = set(node.operands[1]);
  const auto by = [&](Algebra::Operation operation) {
    return algebra_.combine(a, b, [&](NodeId x, NodeId y) { return algebra_.compare(x, y, operation); });
  };
  switch (node.kind) {
    case Kind::set_union:
      return by(integers::max);
    case Kind::set_intersection:
      return by(integers::min);
    case Kind::set_difference:
      return by(integers::greater);
    case Kind::set_symmetric_difference:
      return by(integers::unequal);
    case Kind::subset:
      return algebra_.is_subset(a, b);
    case Kind::superset:
      return algebra_.is_subset(b, a);
    default:
      const SetTerm difference = by(integers::unequal);
      const NodeId is_equal = algebra_.is_subset(difference, {});
      return node.kind == Kind::equal ? is_equal : builder_.if_then_else(is_equal, Nodes::kFalse, difference.defined);
  }
}

// Truth values are 0 and 1, so each connective is a comparison.
Term Evaluator::on_scalars(const Expression& node) {
  static const std::map<Kind, Algebra::Operation> operations = {
      {Kind::disjunction, integers::max},
      {Kind::exclusive_or, integers::unequal},
      {Kind::implication, integers::at_most},
      {Kind::reverse_implication, integers::at_least},
      {Kind::equivalence, integers::equal},
      {Kind::equal, integers::equal},
      {Kind::unequal, integers::unequal},
      {Kind::less, integers::less},
      {Kind::at_most, integers::at_most},
      {Kind::greater, integers::greater},
      {Kind::at_least, integers::at_least},
      {Kind::plus, integers::plus},
      {Kind::minus, integers::minus},
      {Kind::times, integers::times},
      {Kind::div, integers::div},
      {Kind::mod, integers::mod},
  };
  if (node.type == ValueType::boolean && std::ranges::any_of(node.operands, is_sum)) {
    std::vector<NodeId> addends;
    collect_addends(node.operands[0], 1, addends);
    collect_addends(node.operands[1], -1, addends);
    return algebra_.compare(algebra_.sign_of_sum(addends), builder_.constant(0), operations.at(node.kind));
  }
  const NodeId a = scalar(node.operands[0]);
  const NodeId b = scalar(node.operands[1]);
  if (node.kind == Kind::range) return algebra_.range(a, b);
  const Algebra::Operation operation = operations.at(node.kind);
  return node.type == ValueType::boolean ? algebra_.compare(a, b, operation) : algebra_.calculate(a, b, operation);
}

}  // namespace interlock
