#include "logic/syntax/temporal.h"

#include "base/names.h"
#include "logic/syntax/dialects.h"
#include "logic/syntax/printer.h"

namespace interlock {
namespace {

using Kind = Formula::Kind;

const Grammar<Formula>& grammar_of(Syntax syntax) {
  return syntax == Syntax::spot ? spot_grammar() : syntax == Syntax::flloat ? flloat_grammar() : temporal_grammar();
}

std::string spell(std::string_view name) {
  constexpr std::string_view kPlain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_(,)";
  if (name == "S" || name_key(name) == "since") return quote(name);  // After Y, they would make that the atom.
  try {
    if (name.find_first_not_of(kPlain) == std::string_view::npos && parse_formula(name).name == name) {
      return std::string(name);
    }
  } catch (const InputError&) {
    return quote(name);
  }
  return quote(name);
}

}  // namespace

Syntax syntax_named(std::string_view name) {
  if (name == "interlock") return Syntax::interlock;
  if (name == "spot") return Syntax::spot;
  if (name == "flloat") return Syntax::flloat;
  throw InputError("no syntax is named {}; choose interlock, spot or flloat", quote(name));
}

Formula parse_formula(std::string_view text, const ParseOptions& options) {
  Parser<Formula> parser(text, options.file, grammar_of(options.syntax), options.start);
  if (parser.peek().kind == Token::Kind::end) throw InputError(parser.here(), "there is no formula here");
  Formula formula = parser.expression();
  if (parser.peek().kind != Token::Kind::end) {
    const bool next_line = parser.peek().position.line > formula.position.line;
    parser.expected("an operator", parser.peek().is(")") ? "no parenthesis is open"
                                   : next_line           ? "join several properties with &, each in parentheses"
                                                         : "put a name with spaces or punctuation in quotes");
  }
  return formula;
}

std::string to_ltlf(const Formula& formula) { return print_formula(formula, temporal_grammar(), spell); }

bool holds_on_empty_trace(const Formula& formula) {
  const std::vector<Formula>& operands = formula.operands;
  switch (formula.kind) {
    case Kind::negation:
      return !holds_on_empty_trace(operands[0]);
    case Kind::conjunction:
      return std::ranges::all_of(operands, holds_on_empty_trace);
    case Kind::disjunction:
      return std::ranges::any_of(operands, holds_on_empty_trace);
    case Kind::implication:
      return !holds_on_empty_trace(operands[0]) || holds_on_empty_trace(operands[1]);
    case Kind::equivalence:
      return holds_on_empty_trace(operands[0]) == holds_on_empty_trace(operands[1]);
    case Kind::truth:
    case Kind::last:
    case Kind::weak_next:
    case Kind::always:
    case Kind::release:
    case Kind::weak_until:
    case Kind::historically:
      return true;
    default:
      return false;
  }
}

}  // namespace interlock
