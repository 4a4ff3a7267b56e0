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
    if (formula.is_spelt_out) {
      text += formula.name;
    } else if (formula.kind == Kind::atom) {
      text += spell(formula.name);
    } else {
      text += formula.kind == Kind::last ? "last" : formula.kind == Kind::truth ? "true" : "false";
    }
  }

  static std::string sign(const Formula& formula, const Operator<Formula>& entry) {
    if (!formula.bounds) return std::string(entry.spellings.front());
    const bool timed = formula.bounds->timed;
    const auto spelt = [&](std::uint64_t bound) { return timed ? to_string(Duration(bound)) : std::to_string(bound); };
    // A deadline that has all but passed still needs its unit.
    return fmt::format("{}[{}..{}{}]", entry.spellings.front(), spelt(formula.bounds->first),
                       spelt(formula.bounds->last), timed && formula.bounds->last == 0 ? "s" : "");
  }

  void prefixed(const Formula& formula, const Operator<Formula>& entry) {
    text += sign(formula, entry);
    const Formula& operand = formula.operands.front();
    if (operand.comparison) {
      text += "(" + operand.name + ")";
      return;
    }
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
        if (&operand != &formula.operands.front()) text += fmt::format(" {} ", sign(formula, *entry));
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
