#include "logic/predicates/predicates.h"

#include <algorithm>
#include <set>

#include "logic/predicates/evaluator.h"
#include "logic/predicates/functions.h"
#include "logic/predicates/types.h"
#include "logic/syntax/scanner.h"

namespace interlock {
namespace {

constexpr std::size_t kMaxAuxiliaries = 1'000;

Location locate(const PredicateModel& model, Position position) { return {model.file, position.line, position.column}; }

void check_model(PredicateModel& model) {
  TypesByName globals;
  const auto declare = [&](const std::string& name, ValueType type, Position position) {
    if (!globals.emplace(name, type).second) {
      throw InputError(locate(model, position), "{} already names a value, a type or a variable", quote(name));
    }
  };
  for (const Declaration& item : model.prefix.declarations) declare(item.name, item.type, item.position);
  for (const auto& variable : model.variables) declare(variable.name, ValueType::integer, variable.position);

  for (Declaration& item : model.prefix.declarations) {
    if (item.domain) check_types(*item.domain, ValueType::set, globals, {}, model.file);
    if (item.index_set) check_types(*item.index_set, ValueType::set, globals, {}, model.file);
    if (item.definition) check_types(*item.definition, item.type, globals, {}, model.file);
  }
  for (Expression& item : model.prefix.constraints) check_types(item, ValueType::boolean, globals, {}, model.file);
  for (auto& atom : model.atoms) check_types(atom.body, ValueType::boolean, globals, atom.parameters, model.file);
}

std::vector<std::size_t> order_of_appearance(const PredicateModel& model) {
  std::map<std::string_view, std::size_t> variables;
  for (std::size_t i = 0; i < model.variables.size(); ++i) variables[model.variables[i].name] = i;
  std::vector<std::size_t> order;
  std::set<std::size_t> seen;
  const auto add = [&](std::size_t variable) {
    if (seen.insert(variable).second) order.push_back(variable);
  };
  const auto visit = [&](const auto& self, const Expression& node, const PredicateModel::Atom& scope) -> void {
    if (node.kind == Expression::Kind::name) {
      if (const auto at = std::ranges::find(scope.parameters, node.name); at != scope.parameters.end()) {
        add(scope.arguments[at - scope.parameters.begin()]);
      } else if (const auto named = variables.find(node.name); named != variables.end()) {
        add(named->second);
      }
    }
    for (const Expression& operand : node.operands) self(self, operand, scope);
  };
  for (const auto& atom : model.atoms) visit(visit, atom.body, atom);
  for (const Declaration& item : model.prefix.declarations) {
    if (item.definition) visit(visit, *item.definition, {});
  }
  for (const Expression& constraint : model.prefix.constraints) visit(visit, constraint, {});
  for (std::size_t i = 0; i < model.variables.size(); ++i) add(i);
  return order;
}

std::vector<std::uint32_t> sizes_in(const PredicateModel& model, const std::vector<std::size_t>& order) {
  std::vector<std::uint32_t> sizes;
  sizes.reserve(order.size());
  for (const std::size_t variable : order) sizes.push_back(model.variables[variable].values.size());
  return sizes;
}

// The prefix's undefined `var`s are auxiliaries: diagram variables after the model's own, which are projected away.
class Compiler {
 public:
  Compiler(const PredicateModel& model, std::size_t max_nodes)
      : model_(model),
        order_(order_of_appearance(model)),
        builder_(sizes_in(model, order_), max_nodes),
        projected_(builder_.sizes(), max_nodes),
        algebra_(builder_),
        evaluator_(algebra_, [this](const std::string& name) -> const Term& { return global(name); }, model.file) {
    for (std::size_t i = 0; i < order_.size(); ++i) {
      const PredicateModel::Variable& variable = model.variables[order_[i]];
      globals_.emplace(variable.name, builder_.table(i, variable.values));
    }
    for (const Declaration& item : model.prefix.declarations) waiting_.emplace(item.name, &item);
  }

  CompiledPredicates run() {
    for (const Declaration& item : model_.prefix.declarations) global(item.name);
    for (const Expression& item : model_.prefix.constraints) {
      constrain(std::get<NodeId>(evaluator_.evaluate(item)), item.position);
    }
    const NodeId possible = exists(all_constraints_);
    std::vector<NodeId> truths;
    truths.reserve(model_.atoms.size());
    for (const PredicateModel::Atom& atom : model_.atoms) truths.push_back(truth(atom));
    return {order_, projected_.freeze(truths), projected_.freeze({&possible, 1})};
  }

 private:
  // Items may come in any order, so each is evaluated when it is first needed.
  const Term& global(const std::string& name) {
    if (const auto known = globals_.find(name); known != globals_.end()) return known->second;
    const auto item = waiting_.extract(name);
    if (item.empty()) throw TermError("{} is defined by itself", quote(name));
    const Declaration& declaration = *item.mapped();
    try {
      return globals_[name] = declaration.definition ? defined(declaration) : auxiliary(declaration);
    } catch (const TermError& error) {
      throw InputError(locate(model_, declaration.position), "{}", error.what());
    }
  }

  Term auxiliary(const Declaration& item) {
    if (builder_.sizes().size() == order_.size() + kMaxAuxiliaries) {
      throw TermError("more variables without a definition than the limit of {}", kMaxAuxiliaries);
    }
    std::vector<Terminal> values{0, 1};
    if (item.domain) {
      const ArrayTerm members = algebra_.as_array(evaluator_.evaluate(*item.domain));
      values.clear();
      for (const NodeId member : Algebra::values(members)) values.push_back(builder_.value(member));
    }
    if (values.empty()) throw TermError("this variable has no values");
    return builder_.table(builder_.add_variable(values.size()), values);
  }

  Term defined(const Declaration& item) {
    if (!item.definition) throw std::logic_error("a declaration without a definition has no value");
    Term value = evaluator_.evaluate(*item.definition);
    if (item.index_set) {
      value = find_function("array1d")->evaluate(algebra_, std::vector{evaluator_.evaluate(*item.index_set), value});
    }
    const NodeId* scalar = std::get_if<NodeId>(&value);
    if (item.domain) {
      const SetTerm domain = algebra_.as_set(evaluator_.evaluate(*item.domain));
      constrain(scalar ? algebra_.contains(domain, *scalar) : algebra_.is_subset(algebra_.as_set(value), domain),
                item.position);
    } else {
      constrain(algebra_.is_defined(value), item.position);
    }
    return value;
  }

  void constrain(NodeId condition, Position position) {
    all_constraints_ = builder_.conjunction(all_constraints_, condition);
    if (all_constraints_ == Nodes::kFalse)
      throw InputError(locate(model_, position), "with this, the prefix has no solution");
    if (uses_auxiliaries(condition)) ties_ = builder_.conjunction(ties_, condition);
  }

  // Whether some values of the auxiliaries make it true, as a node of `projected_`.
  NodeId exists(NodeId condition) {
    return Combination(projected_, builder_, builder_, [&](NodeId node, NodeId /*same*/) -> std::optional<NodeId> {
      if (builder_.variable(node) < order_.size()) return std::nullopt;
      return node == Nodes::kFalse ? Nodes::kFalse : Nodes::kTrue;
    })(condition, condition);
  }

  // Whether the condition can go either way for the same values of the model's variables, given `assumed`.
  bool is_open(NodeId condition, NodeId assumed) {
    const NodeId can_hold = exists(builder_.conjunction(assumed, condition));
    const NodeId can_fail = exists(builder_.if_then_else(condition, Nodes::kFalse, assumed));
    return projected_.conjunction(can_hold, can_fail) != Nodes::kFalse;
  }

  bool uses_auxiliaries(NodeId condition) {
    return builder_.sizes().size() > order_.size() && is_open(condition, Nodes::kTrue);
  }

  NodeId truth(const PredicateModel::Atom& atom) {
    Evaluator::Bindings bindings;
    for (std::size_t i = 0; i < atom.parameters.size(); ++i) {
      bindings.emplace_back(atom.parameters[i], std::get<NodeId>(global(model_.variables[atom.arguments[i]].name)));
    }
    const NodeId holds = std::get<NodeId>(evaluator_.evaluate(atom.body, std::move(bindings)));
    if (!uses_auxiliaries(holds)) return exists(holds);
    if (is_open(holds, all_constraints_)) {
      throw InputError(locate(model_, atom.body.position),
                       "this depends on a var of the prefix that the other variables do not fix; tie it to them with "
                       "a constraint, or move it to domains");
    }
    return exists(builder_.conjunction(ties_, holds));
  }

  const PredicateModel& model_;
  std::vector<std::size_t> order_;
  DiagramBuilder builder_;
  DiagramBuilder projected_;  // Without the auxiliaries.
  Algebra algebra_;
  Evaluator evaluator_;
  std::map<std::string, Term> globals_;
  std::map<std::string, const Declaration*> waiting_;
  NodeId all_constraints_ = Nodes::kTrue;
  NodeId ties_ = Nodes::kTrue;  // The constraints on auxiliaries.
};

}  // namespace

CompiledPredicates compile_predicates(PredicateModel model, std::size_t max_nodes) {
  check_model(model);
  return Compiler(model, max_nodes).run();
}

}  // namespace interlock
