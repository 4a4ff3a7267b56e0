#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "logic/predicates/algebra.h"
#include "logic/predicates/expression.h"

namespace interlock {

// Evaluates expressions whose types have been checked, for all values of the variables at once.
class Evaluator {
 public:
  using Bindings = std::vector<std::pair<std::string_view, NodeId>>;
  // The term of a name that is not bound. It may call this evaluator in turn.
  using Globals = std::function<const Term&(const std::string& name)>;

  Evaluator(Algebra& algebra, Globals globals, std::string file)
      : algebra_(algebra), builder_(algebra.builder()), globals_(std::move(globals)), file_(std::move(file)) {}

  // Throws an InputError, or OverBudget, that points at the part which could not be evaluated.
  Term evaluate(const Expression& expression, Bindings bindings = {});

 private:
  Term term(const Expression& node);
  Term dispatch(const Expression& node);
  NodeId scalar(const Expression& node) { return std::get<NodeId>(term(node)); }
  SetTerm set(const Expression& node) { return algebra_.as_set(term(node)); }
  ArrayTerm array(const Expression& node) { return algebra_.as_array(term(node)); }

  Term name(const Expression& node);
  ArrayTerm list(const Expression& node);
  ArrayTerm concatenation(const Expression& node);
  void comprehend(const Expression& node, std::size_t clause, NodeId present, ArrayTerm& result);
  NodeId index(const Expression& node);
  Term conditional(const Expression& node);
  Term choose(NodeId condition, const Term& then, const Term& otherwise, ValueType type);
  Term call(const Expression& node);
  NodeId conjunction(const Expression& node);
  void collect_addends(const Expression& node, Terminal sign, std::vector<NodeId>& addends);
  Term on_sets(const Expression& node);
  Term on_scalars(const Expression& node);

  Algebra& algebra_;
  DiagramBuilder& builder_;
  Globals globals_;
  std::string file_;
  Bindings bindings_;  // The innermost last.
  std::size_t depth_ = 0;
};

}  // namespace interlock
