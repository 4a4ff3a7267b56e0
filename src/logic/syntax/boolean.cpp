#include "logic/syntax/boolean.h"

#include "base/names.h"
#include "logic/syntax/printer.h"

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
                    "is a temporal operator, but a rule speaks of one report except in `text monitor`; if it is a "
                    "label, put it in quotes"}},
      .leaf = read_leaf,
  };
  return grammar;
}

std::string to_string(const Formula& formula) { return print_formula(formula, boolean_grammar(), quote); }

}  // namespace interlock
