#include "logic/automata/composition.h"

#include <map>

#include "logic/automata/progression.h"

namespace interlock {
namespace {

using Literal = Terms::Literal;
using Kind = Terms::Kind;

// The connectives outside all temporal operators become products, each minimised before it is used.
class Composition {
 public:
  Composition(const Terms& terms, std::span<const std::uint32_t> levels, const CompileOptions& options)
      : terms_(terms), levels_(levels), options_(options) {}

  Machine machine_of(Literal literal) {
    const Terms::Term& term = terms_[literal];
    if (!terms_.extent(literal).temporal || term.kind >= Kind::next) {
      return finish(progress(terms_, literal, levels_, options_, work_));
    }
    if (Terms::is_negated(literal)) return complement(machine_of(Terms::negation(literal)));
    if (term.kind == Kind::conjunction) return all_of(term.operands);
    const Machine first = machine_of(term.operands[0]);
    return finish(agreement(first, machine_of(term.operands[1]), options_));
  }

 private:
  // Each step keeps to the budget by itself. This bounds the time of them all, and the memory of those that wait.
  Machine finish(Machine machine) {
    constexpr std::size_t kBudgetsInAll = 3;
    constexpr std::size_t kVariablesPerNode = 8;
    work_ += machine.node_count() + levels_.size() / kVariablesPerNode;
    check_nodes(work_ / kBudgetsInAll, options_.max_nodes);
    return minimal(std::move(machine), options_);
  }

  Machine all_of(const std::vector<Literal>& operands) {
    std::multimap<std::size_t, Machine> by_size;
    const auto add = [&](Machine machine) {
      const std::size_t size = rejects_all(machine) ? 0 : machine.node_count() + 1;
      by_size.emplace(size, std::move(machine));
      return size > 0;
    };
    const auto smallest = [&] { return std::move(by_size.extract(by_size.begin()).mapped()); };
    bool satisfiable = true;
    for (const Literal operand : operands) satisfiable = satisfiable && add(machine_of(operand));
    while (satisfiable && by_size.size() > 1) {
      const Machine first = smallest();
      satisfiable = add(finish(intersection(first, smallest(), options_)));
    }
    return smallest();
  }

  const Terms& terms_;
  std::span<const std::uint32_t> levels_;
  const CompileOptions& options_;
  std::size_t work_ = 0;
};

}  // namespace

Machine translate(const Terms& terms, std::span<const std::uint32_t> levels, const CompileOptions& options) {
  return Composition(terms, levels, options).machine_of(terms.root());
}

}  // namespace interlock
