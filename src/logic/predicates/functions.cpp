#include "logic/predicates/functions.h"

#include <algorithm>

namespace interlock {
namespace {

using Arguments = std::span<const Term>;
using Operation = Algebra::Operation;

NodeId scalar(const Term& term) { return std::get<NodeId>(term); }

// Of the elements that are present. Halving keeps the diagrams on the way small.
NodeId reduce(Algebra& algebra, std::span<const ArrayTerm::Element> elements, Operation operation, NodeId neutral) {
  if (elements.empty()) return neutral;
  if (elements.size() == 1) return algebra.builder().if_then_else(elements[0].present, elements[0].value, neutral);
  const NodeId left = reduce(algebra, elements.first(elements.size() / 2), operation, neutral);
  return algebra.calculate(left, reduce(algebra, elements.subspan(elements.size() / 2), operation, neutral), operation);
}

template <Operation kOperation, Terminal kNeutral>
Term total(Algebra& algebra, Arguments arguments) {
  const ArrayTerm array = algebra.as_array(arguments[0]);
  return algebra.undefined_unless(array.defined,
                                  reduce(algebra, array.elements, kOperation, algebra.builder().constant(kNeutral)));
}

template <Operation kOperation, Terminal kNeutral>
Term quantify(Algebra& algebra, Arguments arguments) {
  return algebra.compare(scalar(total<kOperation, kNeutral>(algebra, arguments)), Nodes::kTrue, integers::equal);
}

// Undefined when there is no element, which the neutral one then shows.
template <Operation kOperation, Terminal kNeutral>
Term extreme(Algebra& algebra, Arguments arguments) {
  if (const auto* array = std::get_if<ArrayTerm>(&arguments[0])) Algebra::values(*array);
  const NodeId found = scalar(total<kOperation, kNeutral>(algebra, arguments));
  return algebra.undefined_unless(algebra.compare(found, algebra.builder().constant(kNeutral), integers::unequal),
                                  found);
}

template <Operation kOperation>
Term of_two(Algebra& algebra, Arguments arguments) {
  return algebra.calculate(scalar(arguments[0]), scalar(arguments[1]), kOperation);
}

Term absolute(Algebra& algebra, Arguments arguments) {
  const NodeId value = scalar(arguments[0]);
  return algebra.calculate(value, value, [](Terminal x, Terminal /*same*/) { return x < 0 ? -x : x; });
}

Term same(Algebra& /*algebra*/, Arguments arguments) { return arguments[0]; }

Term size(Algebra& algebra, Arguments arguments) {
  ArrayTerm ones = algebra.as_array(arguments[0]);
  for (ArrayTerm::Element& element : ones.elements) element.value = Nodes::kTrue;
  return total<integers::plus, 0>(algebra, std::vector<Term>{ones});
}

Term length(Algebra& algebra, Arguments arguments) {
  return algebra.builder().constant(std::ssize(Algebra::values(algebra.as_array(arguments[0]))));
}

Term index_set(Algebra& algebra, Arguments arguments) {
  const ArrayTerm array = algebra.as_array(arguments[0]);
  const Terminal last = array.first_index + std::ssize(Algebra::values(array)) - 1;
  return algebra.range(algebra.builder().constant(array.first_index), algebra.builder().constant(last));
}

Term array1d(Algebra& algebra, Arguments arguments) {
  const std::vector<NodeId> indices = Algebra::values(algebra.as_array(arguments[0]));
  ArrayTerm array = algebra.as_array(arguments[1]);
  if (indices.size() != Algebra::values(array).size()) {
    throw TermError("the array has {} elements, but its index set has {}", array.elements.size(), indices.size());
  }
  if (indices.empty()) return array;
  array.first_index = algebra.builder().value(indices.front());
  if (algebra.builder().value(indices.back()) != array.first_index + std::ssize(indices) - 1) {
    throw TermError("an index set must be a range with no gaps");
  }
  return array;
}

Term count_of(Algebra& algebra, Arguments arguments) {
  ArrayTerm matches = algebra.as_array(arguments[0]);
  const NodeId wanted = scalar(arguments[1]);
  matches.defined = algebra.builder().conjunction(matches.defined, algebra.is_defined(wanted));
  for (auto& element : matches.elements) element.value = algebra.compare(element.value, wanted, integers::equal);
  return total<integers::plus, 0>(algebra, std::vector<Term>{matches});
}

Term count_is(Algebra& algebra, Arguments arguments) {
  return algebra.compare(scalar(count_of(algebra, arguments)), scalar(arguments[2]), integers::equal);
}

enum class Pairs { neighbours, all };

template <Operation kRelation, Pairs kPairs = Pairs::neighbours>
Term pairwise(Algebra& algebra, Arguments arguments) {
  const ArrayTerm array = algebra.as_array(arguments[0]);
  const std::vector<NodeId> values = Algebra::values(array);
  NodeId holds = array.defined;
  for (std::size_t later = 1; later < values.size() && holds != Nodes::kFalse; ++later) {
    for (std::size_t earlier = kPairs == Pairs::all ? 0 : later - 1; earlier < later; ++earlier) {
      holds = algebra.builder().conjunction(holds, algebra.compare(values[earlier], values[later], kRelation));
    }
  }
  return holds;
}

}  // namespace

std::span<const Function> functions() {
  using enum ValueType;
  constexpr Terminal kTop = std::numeric_limits<Terminal>::max();
  static const std::vector<Function> table = {
      {"abs", {integer}, integer, absolute},
      {"bool2int", {boolean}, integer, same},
      {"min", {integer, integer}, integer, of_two<integers::min>},
      {"max", {integer, integer}, integer, of_two<integers::max>},
      {"min", {integer_array}, integer, extreme<integers::min, kTop>},
      {"max", {integer_array}, integer, extreme<integers::max, -kTop>},
      {"sum", {integer_array}, integer, total<integers::plus, 0>},
      {"product", {integer_array}, integer, total<integers::times, 1>},
      {"forall", {boolean_array}, boolean, quantify<integers::min, 1>},
      {"exists", {boolean_array}, boolean, quantify<integers::max, 0>},
      {"count", {boolean_array}, integer, total<integers::plus, 0>},
      {"count", {integer_array, integer}, integer, count_of},
      {"count", {integer_array, integer, integer}, boolean, count_is},
      {"all_different", {integer_array}, boolean, pairwise<integers::unequal, Pairs::all>},
      {"alldifferent", {integer_array}, boolean, pairwise<integers::unequal, Pairs::all>},
      {"all_equal", {integer_array}, boolean, pairwise<integers::equal>},
      {"increasing", {integer_array}, boolean, pairwise<integers::at_most>},
      {"decreasing", {integer_array}, boolean, pairwise<integers::at_least>},
      {"strictly_increasing", {integer_array}, boolean, pairwise<integers::less>},
      {"strictly_decreasing", {integer_array}, boolean, pairwise<integers::greater>},
      {"card", {set}, integer, size},
      {"length", {integer_array}, integer, length},
      {"index_set", {integer_array}, set, index_set},
      {"array1d", {set, boolean_array}, boolean_array, array1d},
      {"array1d", {set, integer_array}, integer_array, array1d},
  };
  return table;
}

const Function* find_function(std::string_view name) {
  const auto found = std::ranges::find(functions(), name, &Function::name);
  return found == functions().end() ? nullptr : &*found;
}

const Function* find_overload(const Expression& call) {
  const auto found = std::ranges::find_if(functions(), [&](const Function& function) {
    return function.name == call.name &&
           std::ranges::equal(call.operands, function.parameters, coerces, &Expression::type);
  });
  return found == functions().end() ? nullptr : &*found;
}

bool coerces(ValueType from, ValueType to) {
  using enum ValueType;
  return from == to || (from == boolean && to == integer) ||
         (to == integer_array && (from == boolean_array || from == set));
}

}  // namespace interlock
