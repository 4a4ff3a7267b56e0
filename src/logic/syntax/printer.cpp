#include "logic/syntax/printer.h"

#include <stdexcept>

namespace interlock {
namespace {

using Kind = Formula::Kind;

struct Printer {
  const Grammar<Formula>& grammar;
  std::string (*spell)(std::string_view name);
  std::string text;

  void leaf(const Formula& formula) {
    if (formula.kind == Kind::atom) {
      text += spell(formula.name);
    } else {
      text += formula.kind == Kind::last ? "last" : formula.kind == Kind::truth ? "true" : "false";
    }
  }

  void prefixed(const Formula& formula, const Operator<Formula>& entry) {
    text += entry.spellings.front();
    if (formula.bounds) text += fmt::format("[{}..{}]", formula.bounds->first, formula.bounds->last);
    const Formula& operand = formula.operands.front();
    if (formula.kind != Kind::negation && operand.operands.size() < 2) text += ' ';
    print(operand, entry.level);
  }

  // `lowest` is the loosest level that may stand here without parentheses.
  void print(const Formula& formula, int lowest) {
    if (formula.operands.empty()) return leaf(formula);
    const auto entry = std::ranges::find(grammar.operators, formula.kind, &Operator<Formula>::kind);
    if (entry == grammar.operators.end()) throw std::invalid_argument("the language lacks an operator of the formula");
    if (entry->level < lowest) text += '(';
    if (entry->fixity == Fixity::prefix) {
      prefixed(formula, *entry);
    } else {
      for (const Formula& operand : formula.operands) {
        if (&operand != &formula.operands.front()) text += fmt::format(" {} ", entry->spellings.front());
        print(operand, entry->level + 1);
      }
    }
    if (entry->level < lowest) text += ')';
  }
};

}  // namespace

std::string print_formula(const Formula& formula, const Grammar<Formula>& grammar,
                          std::string (*spell)(std::string_view name)) {
  Printer printer{grammar, spell};
  printer.print(formula, 0);
  return std::move(printer.text);
}

}  // namespace interlock
