#include "logic/syntax/comparison.h"

#include <array>
#include <charconv>
#include <cmath>

#include "base/names.h"
#include "logic/syntax/temporal.h"

namespace interlock {
namespace {

struct Relation {
  std::string_view spelling;
  bool below;
  bool equal;
  bool above;
};

constexpr std::array<Relation, 10> kRelations{{{"<", true, false, false},
                                               {"<=", true, true, false},
                                               {"≤", true, true, false},
                                               {">", false, false, true},
                                               {">=", false, true, true},
                                               {"≥", false, true, true},
                                               {"=", false, true, false},
                                               {"==", false, true, false},
                                               {"!=", true, false, true},
                                               {"≠", true, false, true}}};

const Relation* relation_of(const Token& token) {
  const auto* found = std::ranges::find_if(kRelations, [&](const Relation& own) { return token.is(own.spelling); });
  return found == kRelations.end() ? nullptr : found;
}

bool is_sign(const Token& token) { return token.is("-") || token.is("−") || token.is("+"); }

double read_number(Parser<Formula>& parser) {
  const bool is_negative = is_sign(parser.peek()) && parser.take().text != "+";
  if (parser.peek().kind != Token::Kind::number) parser.expected("a number");
  const std::string& digits = parser.peek().text;
  double number = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec != std::errc())
    throw InputError(parser.here(), "this number is too large or too small");
  parser.take();
  return is_negative ? 0 - number : number;
}

// One side: a column, a number, a column plus a number, or a text.
struct Side {
  std::string column;
  std::optional<double> number;
  std::optional<std::string> text;

  std::string spelt() const {
    if (text) return quote_with(*text, '\'');
    if (column.empty()) return fmt::format("{}", number.value_or(0));
    const std::string name = column.ends_with(')') ? quote(column) : to_ltlf(atom(column));
    return number ? fmt::format("{} {} {}", name, *number < 0 ? '-' : '+', std::abs(*number)) : name;
  }
};

Side read_side(Parser<Formula>& parser) {
  const Token& token = parser.peek();
  if (token.kind == Token::Kind::number || is_sign(token)) return {.number = read_number(parser)};
  if (token.kind != Token::Kind::word && token.kind != Token::Kind::quoted)
    parser.expected("a column, a number or a text", "put a column that is named like an operator in double quotes");
  if (name_key(token.text).empty()) throw InputError(parser.here(), "an empty reading is unknown, and equals nothing");
  if (token.in_single_quotes) return {.text = parser.take().text};
  Side side{.column = parser.take().text};
  if (is_sign(parser.peek())) side.number = read_number(parser);
  return side;
}

}  // namespace

bool at_comparison(Parser<Formula>& parser) {
  if (is_sign(parser.peek()) || relation_of(parser.peek()) != nullptr) return true;
  const Token next = parser.peek_further();
  return parser.peek().kind != Token::Kind::symbol && (relation_of(next) != nullptr || is_sign(next));
}

Formula read_comparison(Parser<Formula>& parser) {
  const Location where = parser.here();
  Side left = read_side(parser);
  const Relation* relation = relation_of(parser.peek());
  if (relation == nullptr) parser.expected("<, <=, =, !=, >= or >", "put a name with punctuation in quotes");
  parser.take();
  Side right = read_side(parser);
  if (relation_of(parser.peek()) != nullptr)
    throw InputError(parser.here(), "join two comparisons with &, as in 3 < x & x < 5");
  // Single quotes hold a column's name where nothing else could be one.
  if (left.text && right.column.empty()) left = {.column = *left.text};
  const std::string name = fmt::format("{} {} {}", left.spelt(), relation->spelling, right.spelt());

  Comparison comparison{.below = relation->below, .equal = relation->equal, .above = relation->above};
  if (left.column.empty() || (!right.column.empty() && right.column < left.column)) {
    std::swap(left, right);
    std::swap(comparison.below, comparison.above);
  }
  if (left.column.empty() || left.column == right.column)
    throw InputError(where, "compare a column with a number, a text or another column");
  if (right.text && (comparison.below != comparison.above || left.number))
    throw InputError(where,
                     "a text can only be compared with a column by = or !=; a column's name takes double quotes");
  comparison.column = left.column;
  comparison.other = right.column;
  comparison.text = right.text;
  comparison.number =
      left.number ? decimal_difference(right.number.value_or(0), *left.number) : right.number.value_or(0);
  return {.kind = Formula::Kind::atom,
          .name = name,
          .position = {where.line, where.column},
          .comparison = std::make_shared<const Comparison>(std::move(comparison)),
          .is_spelt_out = true};
}

double decimal_difference(double a, double b) {
  constexpr double kPlaces = 1e9;
  const double difference = a - b;
  return std::abs(difference) < 1e6 && std::abs(difference) > 1e-6 ? std::round(difference * kPlaces) / kPlaces
                                                                   : difference;
}

}  // namespace interlock
