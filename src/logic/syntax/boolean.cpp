#include "logic/syntax/boolean.h"

#include "base/names.h"

namespace interlock {
namespace {

using Kind = Formula::Kind;

Formula read_leaf(Parser<Formula>& parser) {
  const Position position = parser.peek().position;
  if (parser.accept("true") || parser.accept("⊤")) return {.kind = Kind::truth, .position = position};
  if (parser.accept("false") || parser.accept("⊥")) return {.kind = Kind::falsity, .position = position};

  const Token::Kind kind = parser.peek().kind;
  if (kind == Token::Kind::number) parser.expected("a label", "put a label that starts with a digit in quotes");
  if (kind != Token::Kind::word && kind != Token::Kind::quoted) parser.expected("a label");
  if (name_key(parser.peek().text).empty()) throw InputError(parser.here(), "a label cannot be empty");
  return {.kind = Kind::atom, .name = parser.take().text, .position = position};
}

// `lowest` is the loosest level that may stand here without parentheses.
void print(const Formula& formula, int lowest, std::string& text) {
  const auto& operators = boolean_grammar().operators;
  const auto entry = std::ranges::find(operators, formula.kind, &Operator<Formula>::kind);
  if (entry == operators.end()) {
    text += formula.kind == Kind::atom ? quote(formula.name) : formula.kind == Kind::truth ? "true" : "false";
    return;
  }
  if (entry->level < lowest) text += '(';
  if (entry->fixity == Fixity::prefix) {
    text += entry->spellings.front();
    print(formula.operands.front(), entry->level, text);
  } else {
    for (const Formula& operand : formula.operands) {
      if (&operand != &formula.operands.front()) text += fmt::format(" {} ", entry->spellings.front());
      print(operand, entry->level + 1, text);
    }
  }
  if (entry->level < lowest) text += ')';
}

}  // namespace

const Grammar<Formula>& boolean_grammar() {
  static const Grammar<Formula> grammar{
      .lexicon = {.line_comments = {"#", "%", "//"}, .block_comments = {{"%*", "*%"}}},
      .operators =
          {
              {Kind::negation, Fixity::prefix, 4, {"!", "~", "¬", "not"}},
              {Kind::conjunction, Fixity::chain, 3, {"&", "&&", "/\\", "∧", "and"}},
              {Kind::disjunction, Fixity::chain, 2, {"|", "||", "\\/", "∨", "or"}},
              {Kind::implication,
               Fixity::binary,
               1,
               {"->", "=>", "-->", "==>", "–>", "—>", "→", "⇒", "⟶", "⟹", "implies"}},
              {Kind::equivalence, Fixity::binary, 1, {"<->", "<=>", "<-->", "↔", "⇔", "⟷", "⟺", "iff"}},
          },
      .refusals = {{{"X", "WX", "F", "G", "U", "R", "W", "last", "[]", "<>", "□", "◇", "◊", "○", "◯"},
                    "is a temporal operator, but a rule speaks of one report; if it is a label, put it in quotes"}},
      .leaf = read_leaf,
  };
  return grammar;
}

std::string to_string(const Formula& formula) {
  std::string text;
  print(formula, 0, text);
  return text;
}

}  // namespace interlock
