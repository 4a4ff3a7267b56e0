#include "logic/learn/operators.h"

#include <array>
#include <set>

#include "base/error.h"
#include "logic/syntax/scanner.h"

namespace interlock {
namespace {

using Kind = Formula::Kind;

struct NamedOperator {
  std::string_view name;
  Kind kind;
  int operands;
};

constexpr std::array<NamedOperator, 13> kOperators{{
    {"G", Kind::always, 1},
    {"F", Kind::eventually, 1},
    {"!", Kind::negation, 1},
    {"X", Kind::next, 1},
    {"WX", Kind::weak_next, 1},
    {"&", Kind::conjunction, 2},
    {"|", Kind::disjunction, 2},
    {"->", Kind::implication, 2},
    {"U", Kind::until, 2},
    {"W", Kind::weak_until, 2},
    {"R", Kind::release, 2},
    {"<->", Kind::equivalence, 2},
    {"last", Kind::last, 0},
}};

}  // namespace

OperatorSet operators_named(std::string_view list) {
  constexpr std::string_view kGaps = ", \t";
  std::set<std::string_view> names;
  for (std::size_t start = 0; (start = list.find_first_not_of(kGaps, start)) != std::string_view::npos;) {
    const std::string_view name = list.substr(start, list.find_first_of(kGaps, start) - start);
    start += name.size();
    // Flie's files list the atoms among the operators, as "prop".
    if (name != "prop" && std::ranges::count(kOperators, name, &NamedOperator::name) == 0)
      throw InputError("no operator is named {}; choose from G,F,!,X,WX,&,|,->,U,W,R,<->,last", quote(name));
    names.insert(name);
  }
  OperatorSet set;
  for (const auto& [name, kind, operands] : kOperators) {
    if (!names.empty() && !names.contains(name)) continue;
    std::array{&set.leaves, &set.unary, &set.binary}[operands]->push_back(kind);
  }
  return set;
}

std::size_t written_size(const Formula& formula) {
  std::size_t size = std::max<std::size_t>(formula.operands.size(), 2) - 1;
  for (const Formula& operand : formula.operands) size += written_size(operand);
  return size;
}

Formula joined(Kind kind, Formula left, Formula right) {
  if (kind != Kind::conjunction && kind != Kind::disjunction) return binary(kind, std::move(left), std::move(right));
  std::vector<Formula> operands;
  for (Formula* side : {&left, &right}) {
    if (side->kind == kind) {
      std::ranges::move(side->operands, std::back_inserter(operands));
    } else {
      operands.push_back(std::move(*side));
    }
  }
  std::ranges::stable_sort(operands, {}, [](const Formula& operand) {
    const Formula* first = &operand;
    while (!first->operands.empty()) first = &first->operands.front();
    return std::pair(has_operator(operand, is_future), std::string_view(first->name));
  });
  return chain(kind, std::move(operands));
}

}  // namespace interlock
