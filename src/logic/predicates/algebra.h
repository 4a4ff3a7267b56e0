#pragma once

#include <functional>
#include <limits>
#include <map>
#include <span>
#include <variant>
#include <vector>

#include "logic/diagram/builder.h"

namespace interlock {

// The value of an integer where it has none: after a division by zero, or at an index outside an array.
// MiniZinc's relational semantics make the nearest Boolean expression around it false, so a Boolean never has it.
inline constexpr Terminal kUndefined = std::numeric_limits<Terminal>::min();

// A set that depends on the variables, as a step function, so that 0..1000000000 is as small as 0..1.
struct SetTerm {
  std::map<Terminal, NodeId> steps;  // Whether the integers from this key up to the next are members.
  NodeId defined = Nodes::kTrue;

  NodeId has(Terminal value) const;
};

struct ArrayTerm {
  struct Element {
    NodeId value;
    NodeId present = Nodes::kTrue;  // A comprehension's condition may depend on the variables.
  };

  std::vector<Element> elements;
  Terminal first_index = 1;
  NodeId defined = Nodes::kTrue;  // Implies that each element which is present is defined.
};

// A MiniZinc value as a function of the variables. A Boolean or an integer is one node.
using Term = std::variant<NodeId, SetTerm, ArrayTerm>;

// An operation that cannot be done, whatever the variables' values. The evaluator adds the place.
class TermError : public InputError {
 public:
  using InputError::InputError;
};

// The operations on terms. Each throws OverBudget once all together have done too much work.
class Algebra {
 public:
  using Operation = Terminal (*)(Terminal, Terminal);

  explicit Algebra(DiagramBuilder& builder) : builder_(builder) {}

  DiagramBuilder& builder() { return builder_; }
  void spend(std::size_t work);

  // Undefined where either operand is.
  NodeId calculate(NodeId a, NodeId b, Operation operation);
  // False where either operand is undefined.
  NodeId compare(NodeId a, NodeId b, Operation relation);
  // -1, 0 or 1. A partial sum that the later addends cannot bring back to zero is cut short, which keeps the diagrams
  // on the way far smaller than those of the two sides of an equation.
  NodeId sign_of_sum(std::span<const NodeId> addends);
  NodeId is_defined(const Term& term);
  NodeId undefined_unless(NodeId condition, NodeId integer);
  // `choose(v)` where the integer has the value v, which may be kUndefined.
  NodeId select(NodeId integer, const std::function<NodeId(Terminal)>& choose);

  void append(ArrayTerm& array, ArrayTerm::Element element);
  // Throws a TermError unless every element is always present.
  static std::vector<NodeId> values(const ArrayTerm& array);
  // The members in ascending order.
  ArrayTerm as_array(const Term& set_or_array);

  SetTerm as_set(const Term& set_or_array);
  SetTerm range(NodeId first, NodeId last);
  // `operation` says whether an integer is a member, from whether it is one of each set.
  SetTerm combine(const SetTerm& a, const SetTerm& b, const std::function<NodeId(NodeId, NodeId)>& operation);
  NodeId contains(const SetTerm& set, NodeId integer);
  NodeId is_subset(const SetTerm& a, const SetTerm& b);

 private:
  NodeId apply(NodeId a, NodeId b, Terminal if_undefined, auto operation);

  DiagramBuilder& builder_;
  std::size_t work_ = 0;
};

// MiniZinc's arithmetic: div rounds towards zero, and mod has the dividend's sign. Overflow is a TermError.
namespace integers {

Terminal plus(Terminal a, Terminal b);
Terminal minus(Terminal a, Terminal b);
Terminal times(Terminal a, Terminal b);
inline Terminal div(Terminal a, Terminal b) { return b == 0 ? kUndefined : a / b; }
inline Terminal mod(Terminal a, Terminal b) { return b == 0 ? kUndefined : a % b; }
inline Terminal min(Terminal a, Terminal b) { return a < b ? a : b; }
inline Terminal max(Terminal a, Terminal b) { return a < b ? b : a; }

inline Terminal equal(Terminal a, Terminal b) { return a == b; }
inline Terminal unequal(Terminal a, Terminal b) { return a != b; }
inline Terminal less(Terminal a, Terminal b) { return a < b; }
inline Terminal at_most(Terminal a, Terminal b) { return a <= b; }
inline Terminal greater(Terminal a, Terminal b) { return a > b; }
inline Terminal at_least(Terminal a, Terminal b) { return a >= b; }

}  // namespace integers
}  // namespace interlock
