#include "logic/syntax/patterns.h"

#include <array>
#include <map>

#include "logic/syntax/dialects.h"
#include "logic/syntax/temporal.h"

namespace interlock {
namespace {

// In each scope's formula, q opens the scope and r closes it.
struct Pattern {
  std::string_view name;
  std::string_view parameters;  // A letter each, in the order in which their events happen.
  std::string_view globally;
  std::string_view before;
  std::string_view between;
  std::string_view after_until;
};

constexpr std::array<Pattern, 11> kPatterns{{
    {"absence", "p", "G !p", "F r -> !p U r", "G(q & !r & F r -> !p U r)", "G(q & !r -> !p W r)"},
    {"existence", "p", "F p", "!r W (p & !r)", "G(q & !r -> !r W (p & !r))", "G(q & !r -> !r U (p & !r))"},
    {"bounded_existence", "p", "!p W p W !p W p W G !p",
     "F r -> (!p & !r) U (r | (p & !r) U (r | (!p & !r) U (r | (p & !r) U (r | !p U r))))",
     "G(q & F r -> (!p & !r) U (r | (p & !r) U (r | (!p & !r) U (r | (p & !r) U (r | !p U r)))))",
     "G(q -> (!p & !r) U (r | (p & !r) U (r | (!p & !r) U (r | (p & !r) U (r | !p W r | G p)))))"},
    {"universality", "p", "G p", "F r -> p U r", "G(q & !r & F r -> p U r)", "G(q & !r -> p W r)"},
    {"precedence", "sp", "!p W s", "F r -> !p U (s | r)", "G(q & !r & F r -> !p U (s | r))",
     "G(q & !r -> !p W (s | r))"},
    {"response", "ps", "G(p -> F s)", "F r -> (p -> !r U (s & !r)) U r", "G(q & !r & F r -> (p -> !r U (s & !r)) U r)",
     "G(q & !r -> (p -> !r U (s & !r)) W r)"},
    {"chain_precedence", "stp", "F p -> !p U (s & !p & X(!p U t))", "F r -> !p U (r | s & !p & X(!p U t))",
     "G(q & F r -> !p U (r | s & !p & X(!p U t)))", "G(q -> (F p -> !p U (r | s & !p & X(!p U t))))"},
    {"precedence_chain", "pst", "F(s & X F t) -> !s U p", "F r -> !(s & !r & X(!r U (t & !r))) U (r | p)",
     "G(q & F r -> !(s & !r & X(!r U (t & !r))) U (r | p))",
     "G(q -> !(s & !r & X(!r U (t & !r))) U (r | p) | G !(s & X F t))"},
    {"chain_response", "stp", "G(s & X F t -> X F(t & F p))", "F r -> (s & X(!r U t) -> X(!r U (t & F p))) U r",
     "G(q & F r -> (s & X(!r U t) -> X(!r U (t & F p))) U r)",
     "G(q -> (s & X(!r U t) -> X(!r U (t & F p))) U (r | G(s & X(!r U t) -> X(!r U (t & F p)))))"},
    {"response_chain", "pst", "G(p -> F(s & X F t))", "F r -> (p -> !r U (s & !r & X(!r U t))) U r",
     "G(q & F r -> (p -> !r U (s & !r & X(!r U t))) U r)",
     "G(q -> (p -> !r U (s & !r & X(!r U t))) U (r | G(p -> s & X F t)))"},
    {"constrained_chain", "pstz", "G(p -> F(s & !z & X(!z U t)))",
     "F r -> (p -> !r U (s & !r & !z & X((!r & !z) U t))) U r",
     "G(q & F r -> (p -> !r U (s & !r & !z & X((!r & !z) U t))) U r)",
     "G(q -> (p -> !r U (s & !r & !z & X((!r & !z) U t))) U (r | G(p -> s & !z & X(!z U t))))"},
}};

using Arguments = std::map<char, Formula>;

const Pattern* pattern_named(const Token& token) {
  const auto found = std::ranges::find_if(kPatterns, [&](const Pattern& pattern) { return token.is(pattern.name); });
  return found == kPatterns.end() ? nullptr : &*found;
}

Arguments read_arguments(Parser<Formula>& parser, const Pattern& pattern) {
  const std::string advice =
      fmt::format("{} is a pattern of {} formula{}; if it is an atom, put it in quotes", pattern.name,
                  pattern.parameters.size(), pattern.parameters.size() > 1 ? "s" : "");
  if (!parser.peek().is("(")) parser.expected("\"(\"", advice);
  return parser.parenthesised([&] {
    Arguments arguments;
    for (const char parameter : pattern.parameters) {
      if (!arguments.empty() && !parser.accept(",")) parser.expected("\",\"", advice);
      arguments[parameter] = parser.expression();
    }
    if (parser.peek().is(",")) parser.expected("\")\"", advice);
    return arguments;
  });
}

// Gives the pattern's formula for that scope.
std::string read_scope(Parser<Formula>& parser, const Pattern& pattern, Arguments& arguments) {
  const auto read = [&](char parameter) {
    constexpr int kAboveInfixOperators = 5;
    arguments[parameter] = parser.nested([&] { return parser.expression(kAboveInfixOperators); });
  };
  if (parser.accept("before")) {
    read('r');
    return std::string(pattern.before);
  }
  if (parser.accept("between")) {
    read('q');
    parser.expect("and");
    read('r');
    return std::string(pattern.between);
  }
  if (parser.accept("after")) {
    read('q');
    if (!parser.accept("until")) return fmt::format("!q W (q & ({}))", pattern.globally);
    read('r');
    return std::string(pattern.after_until);
  }
  parser.accept("globally");
  return std::string(pattern.globally);
}

void fill(Formula& formula, const Arguments& arguments, Position position) {
  formula.position = position;
  for (Formula& operand : formula.operands) fill(operand, arguments, position);
  if (formula.kind == Formula::Kind::atom) formula = arguments.at(formula.name.front());
}

}  // namespace

bool is_pattern(const Token& token) { return pattern_named(token) != nullptr; }

Formula read_pattern(Parser<Formula>& parser) {
  const Pattern& pattern = *pattern_named(parser.peek());
  const Position position = parser.take().position;
  Arguments arguments = read_arguments(parser, pattern);
  Formula formula = parse_formula(read_scope(parser, pattern, arguments));
  std::size_t copied = 0;
  for_each_atom(formula, [&](const Formula& parameter) { copied += size_of(arguments.at(parameter.name.front())); });
  check_copy(parser, copied);
  fill(formula, arguments, position);
  return formula;
}

}  // namespace interlock
