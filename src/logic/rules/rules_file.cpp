#include <charconv>

#include "logic/rules/rules.h"
#include "logic/syntax/boolean.h"
#include "logic/syntax/dialects.h"

namespace interlock {
namespace {

constexpr std::size_t kMaxFileBytes = std::size_t{16} << 20;

using RuleParser = Parser<Formula>;

double read_weight(RuleParser& parser) {
  if (parser.peek().kind != Token::Kind::number) parser.expected("a weight above 0 and at most 1");
  const Location where = parser.here();
  const std::string digits = parser.take().text;
  if (parser.peek().is(",")) throw InputError(where, "write a weight with a decimal point, as in 0.85");
  double weight = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), weight);
  if (weight <= 0 || weight > 1) {
    throw InputError(where, "a number here is a weight, above 0 and at most 1; if it is a label, put it in quotes");
  }
  return weight;
}

// The paper's files name a category by its bare number.
Formula read_argument(RuleParser& parser) {
  const Position position = parser.peek().position;
  Formula argument = parser.peek().kind == Token::Kind::number
                         ? Formula{.kind = Formula::Kind::atom, .name = parser.take().text, .position = position}
                         : parser.expression();
  parser.expect(",");
  return argument;
}

Rule read_rule(RuleParser& parser) {
  Rule rule{.where = parser.here()};
  if (parser.accept("soft_rule")) {
    rule.formula = parser.parenthesised([&] {
      Formula premise = read_argument(parser);
      Formula conclusion = read_argument(parser);
      rule.weight = read_weight(parser);
      return implication(std::move(premise), std::move(conclusion));
    });
    if (parser.accept(".")) return rule;
  } else {
    if (parser.peek().kind == Token::Kind::number) {
      rule.weight = read_weight(parser);
      if (!parser.accept(":")) parser.expected("\":\" after the weight");
    }
    rule.formula = parser.expression();
    // Only the end of the line may follow a full stop here, or `a.b -> c` would be two rules.
    parser.accept(".");
  }
  if (parser.peek().kind != Token::Kind::line_end && parser.peek().kind != Token::Kind::end) {
    parser.expected("an operator or the end of the line",
                    "put a label with spaces or punctuation in quotes, and start a comment with #");
  }
  return rule;
}

Rules parse_all(std::string_view text, const std::string& file, const Grammar<Formula>& grammar) {
  RuleParser parser(text, file, grammar);
  Rules rules;
  while (parser.peek().kind != Token::Kind::end) {
    if (parser.peek().kind == Token::Kind::line_end) {
      parser.take();
    } else {
      rules.push_back(read_rule(parser));
    }
  }
  return rules;
}

}  // namespace

Rules read_rules(const Path& path) { return parse_rules(read_file(path, kMaxFileBytes), path); }

Rules parse_rules(std::string_view text, const std::string& file) { return parse_all(text, file, boolean_grammar()); }

Rules read_sequence_rules(const Path& path) {
  Grammar<Formula> by_line = temporal_grammar();
  by_line.lexicon.line_ends_are_blanks = false;
  return parse_all(read_file(path, kMaxFileBytes), path, by_line);
}

std::string to_string(const Rule& rule) {
  return (rule.weight ? fmt::format("{}: ", *rule.weight) : "") + to_string(rule.formula);
}

std::string to_paper_form(const Rule& rule) {
  if (!rule.weight || !links_two_labels(rule)) return to_string(rule);
  const std::vector<Formula>& sides = rule.formula.operands;
  return fmt::format("soft_rule({}, {}, {}).", to_string(sides[0]), to_string(sides[1]), *rule.weight);
}

std::string to_text(const Rules& rules) {
  std::string text;
  for (const Rule& rule : rules) text += to_string(rule) + '\n';
  return text;
}

}  // namespace interlock
