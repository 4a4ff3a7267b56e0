#include "logic/predicates/types.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "base/names.h"
#include "logic/predicates/functions.h"
#include "logic/syntax/scanner.h"

namespace interlock {
namespace {

using Kind = Expression::Kind;
using enum ValueType;

std::string_view describe(ValueType type) {
  constexpr std::array kNames{"a Boolean", "an integer", "a set", "an array of Booleans", "an array of integers"};
  return kNames[static_cast<std::size_t>(type)];
}

std::string describe(const std::vector<ValueType>& types) {
  std::vector<std::string_view> names;
  names.reserve(types.size());
  for (const ValueType type : types) names.push_back(describe(type));
  return fmt::format("({})", fmt::join(names, ", "));
}

ValueType element_of(ValueType collection) { return collection == boolean_array ? boolean : integer; }
ValueType array_of(ValueType element) { return element == boolean ? boolean_array : integer_array; }

class Checker {
 public:
  Checker(const TypesByName& globals, std::span<const std::string> parameters, const std::string& file)
      : globals_(globals), file_(file) {
    for (const std::string& name : parameters) locals_.emplace_back(name, integer);
  }

  // Gives the expression's own type, which may be narrower.
  ValueType expect(Expression& node, ValueType wanted) {
    infer(node);
    require(node, wanted);
    return node.type;
  }

 private:
  Location at(const Expression& node) const { return {file_, node.position.line, node.position.column}; }

  void require(const Expression& node, ValueType wanted) const {
    if (coerces(node.type, wanted)) return;
    throw InputError(at(node), "expected {}, but this is {}", describe(wanted), describe(node.type));
  }

  ValueType infer(Expression& node) { return node.type = type_of(node); }

  ValueType operation(Expression& node, ValueType operands, ValueType result) {
    for (Expression& operand : node.operands) expect(operand, operands);
    return result;
  }

  // `narrow` if all operands are, and otherwise `wide`.
  ValueType common(Expression& node, ValueType narrow, ValueType wide) {
    operation(node, wide, wide);
    return std::ranges::all_of(node.operands, [&](const Expression& part) { return part.type == narrow; }) ? narrow
                                                                                                           : wide;
  }

  ValueType name(const Expression& node) const {
    for (const auto& [local, type] : std::views::reverse(locals_)) {
      if (local == node.name) return type;
    }
    if (const auto global = globals_.find(node.name); global != globals_.end()) return global->second;
    std::vector<std::string> known;
    known.reserve(locals_.size() + globals_.size());
    for (const auto& entry : locals_) known.push_back(entry.first);
    for (const auto& entry : globals_) known.push_back(entry.first);
    // Every short name is near to every other.
    throw InputError(at(node), "nothing is named {}{}", quote(node.name),
                     node.name.size() > 2 ? did_you_mean(node.name, known) : "");
  }

  ValueType comprehension(Expression& node) {
    const std::size_t outer = locals_.size();
    for (Expression& clause : std::span(node.operands).subspan(1)) {
      if (clause.kind == Kind::generator) {
        const ValueType source = expect(clause.operands.front(), integer_array);
        locals_.emplace_back(clause.name, element_of(source));
      } else {
        expect(clause, boolean);
      }
    }
    const ValueType body = expect(node.operands.front(), integer);
    locals_.resize(outer);
    return array_of(body);
  }

  ValueType conditional(Expression& node) {
    std::vector<Expression>& parts = node.operands;
    const bool has_else = parts.size() % 2 == 1;
    ValueType type = has_else ? infer(parts.back()) : boolean;
    for (std::size_t i = 0; i + 1 < parts.size(); i += 2) {
      expect(parts[i], boolean);
      const ValueType branch = infer(parts[i + 1]);
      if (has_else && coerces(type, branch)) type = branch;
      require(parts[i + 1], type);
    }
    return type;
  }

  ValueType call(Expression& node) {
    if (find_function(node.name) == nullptr) {
      std::vector<std::string> known;
      for (const Function& function : functions()) known.emplace_back(function.name);
      throw InputError(at(node), "the function {} is not supported{}", quote(node.name),
                       did_you_mean(node.name, known));
    }
    std::vector<ValueType> given;
    given.reserve(node.operands.size());
    for (Expression& argument : node.operands) given.push_back(infer(argument));
    if (const Function* function = find_overload(node)) return function->result;
    std::vector<std::string> taken;
    for (const Function& function : functions()) {
      if (function.name == node.name) taken.push_back(describe(function.parameters));
    }
    throw InputError(at(node), "{} takes {}, but is given {}", node.name, fmt::join(taken, " or "), describe(given));
  }

  ValueType type_of(Expression& node) {
    std::vector<Expression>& parts = node.operands;
    switch (node.kind) {
      case Kind::literal:
      case Kind::generator:
        return node.type;
      case Kind::name:
        return name(node);
      case Kind::array:
        return array_of(common(node, boolean, integer));
      case Kind::concatenation:
        return common(node, boolean_array, integer_array);
      case Kind::set:
        return operation(node, integer_array, set);
      case Kind::comprehension:
        return comprehension(node);
      case Kind::index:
        expect(parts[1], integer);
        return element_of(expect(parts[0], integer_array));
      case Kind::conditional:
        return conditional(node);
      case Kind::call:
        return call(node);
      case Kind::negation:
      case Kind::conjunction:
      case Kind::disjunction:
      case Kind::exclusive_or:
      case Kind::implication:
      case Kind::reverse_implication:
      case Kind::equivalence:
        return operation(node, boolean, boolean);
      case Kind::equal:
      case Kind::unequal:
        if (infer(parts[0]) != set) require(parts[0], integer);
        expect(parts[1], parts[0].type == set ? set : integer);
        return boolean;
      case Kind::less:
      case Kind::at_most:
      case Kind::greater:
      case Kind::at_least:
        return operation(node, integer, boolean);
      case Kind::negative:
      case Kind::positive:
      case Kind::plus:
      case Kind::minus:
      case Kind::times:
      case Kind::div:
      case Kind::mod:
        return operation(node, integer, integer);
      case Kind::in:
        expect(parts[0], integer);
        if (!coerces(infer(parts[1]), integer_array)) require(parts[1], set);
        return boolean;
      case Kind::subset:
      case Kind::superset:
        return operation(node, set, boolean);
      case Kind::set_union:
      case Kind::set_intersection:
      case Kind::set_difference:
      case Kind::set_symmetric_difference:
        return operation(node, set, set);
      case Kind::range:
        return operation(node, integer, set);
    }
    return node.type;
  }

  const TypesByName& globals_;
  const std::string& file_;
  std::vector<std::pair<std::string, ValueType>> locals_;  // The innermost last.
};

}  // namespace

void check_types(Expression& expression, ValueType wanted, const TypesByName& globals,
                 std::span<const std::string> parameters, const std::string& file) {
  Checker(globals, parameters, file).expect(expression, wanted);
}

}  // namespace interlock
