#include "logic/predicates/minizinc.h"

#include <charconv>

namespace interlock {
namespace {

using Kind = Expression::Kind;
using Reader = Parser<Expression>;

Expression wrap(Kind kind, Position position, Expression operand) {
  Expression node{.kind = kind, .position = position};
  node.operands.push_back(std::move(operand));
  return node;
}

Expression read_number(Reader& parser) {
  Expression literal{.position = parser.peek().position};
  const std::string& digits = parser.peek().text;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), literal.number);
  if (end != digits.data() + digits.size()) throw InputError(parser.here(), "floats are not supported");
  if (error != std::errc() || literal.number > kLargestInteger) throw InputError(parser.here(), "this is above 2^62");
  parser.take();
  return literal;
}

// Arguments and generators look alike until their end. A `where` condition is held as a generator with no name.
std::vector<Expression> read_list(Reader& parser, std::string_view close) {
  std::vector<Expression> items;
  while (!parser.peek().is(close)) {
    items.push_back(parser.expression());
    if (parser.peek().is("where")) {
      const Position position = parser.take().position;
      items.push_back(wrap(Kind::generator, position, parser.expression()));
    }
    if (!parser.accept(",")) break;
  }
  return items;
}

[[noreturn]] void refuse(const Reader& parser, const Expression& item, std::string_view message) {
  throw InputError(Location{parser.here().file, item.position.line, item.position.column}, "{}", message);
}

std::vector<Expression> as_arguments(const Reader& parser, std::vector<Expression> items) {
  const auto condition = std::ranges::find(items, Kind::generator, &Expression::kind);
  if (condition != items.end()) refuse(parser, *condition, "where belongs after a generator, such as i in 1..3");
  return items;
}

// In `i, j in S`, both names range over S.
Expression as_comprehension(const Reader& parser, Expression body, std::vector<Expression> items) {
  constexpr std::size_t kMaxGenerators = 20;
  const Position position = body.position;
  Expression node = wrap(Kind::comprehension, position, std::move(body));
  if (items.empty() || items.size() > kMaxGenerators) refuse(parser, node, "this needs from 1 to 20 generators");
  std::vector<Expression> names;
  for (Expression& item : items) {
    if (item.kind == Kind::name && &item != &items.back()) {
      names.push_back(std::move(item));
    } else if (item.kind == Kind::generator && names.empty()) {
      node.operands.push_back(std::move(item.operands.front()));
    } else if (item.kind == Kind::in && item.operands.front().kind == Kind::name) {
      names.push_back(std::move(item.operands.front()));
      // Copies of copies would double at each level.
      const auto has_comprehension = [](const auto& self, const Expression& part) -> bool {
        return part.kind == Kind::comprehension ||
               std::ranges::any_of(part.operands, [&](const Expression& inner) { return self(self, inner); });
      };
      if (names.size() > 1 && has_comprehension(has_comprehension, item.operands.back())) {
        refuse(parser, item, "names cannot share a comprehension as their range; give each its own");
      }
      for (Expression& name : std::exchange(names, {})) {
        name.kind = Kind::generator;
        name.operands.push_back(item.operands.back());
        node.operands.push_back(std::move(name));
      }
    } else {
      refuse(parser, item, "expected a generator, such as i in 1..3");
    }
  }
  return node;
}

Expression read_collection(Reader& parser, std::string_view open, std::string_view close) {
  const Position position = parser.peek().position;
  return parser.bracketed(open, close, [&]() -> Expression {
    std::vector<Expression> items = as_arguments(parser, read_list(parser, close));
    if (items.size() == 1 && parser.accept("|")) {
      return as_comprehension(parser, std::move(items.front()), read_list(parser, close));
    }
    return {.kind = Kind::array, .operands = std::move(items), .position = position};
  });
}

// f(a, b), or f(i in S)(body), which is f([body | i in S]).
void read_call(Reader& parser, Expression& node) {
  node.kind = Kind::call;
  std::vector<Expression> items = parser.parenthesised([&] { return read_list(parser, ")"); });
  if (parser.peek().is("(")) {
    Expression body = parser.parenthesised([&] { return parser.expression(); });
    node.operands.push_back(as_comprehension(parser, std::move(body), std::move(items)));
  } else {
    node.operands = as_arguments(parser, std::move(items));
  }
}

Expression read_conditional(Reader& parser) {
  Expression node{.kind = Kind::conditional, .position = parser.take().position};
  do {
    node.operands.push_back(parser.expression());
    parser.expect("then");
    node.operands.push_back(parser.expression());
  } while (parser.accept("elseif"));
  if (parser.accept("else")) node.operands.push_back(parser.expression());
  parser.expect("endif");
  return node;
}

Expression read_primary(Reader& parser) {
  const Token& token = parser.peek();
  const Position position = token.position;
  if (token.kind == Token::Kind::number) return read_number(parser);
  if (token.is("true") || token.is("false")) {
    return {.position = position, .number = parser.take().is("true"), .type = ValueType::boolean};
  }
  if (token.is("[")) return read_collection(parser, "[", "]");
  if (token.is("{")) return wrap(Kind::set, position, read_collection(parser, "{", "}"));
  if (token.is("if")) return parser.nested([&] { return read_conditional(parser); });
  if (token.kind != Token::Kind::word && token.kind != Token::Kind::quoted) parser.expected("an expression");
  Expression node{.kind = Kind::name, .position = position, .name = take_identifier(parser).text};
  if (parser.peek().is("(")) read_call(parser, node);
  return node;
}

Expression read_leaf(Reader& parser) {
  Expression primary = read_primary(parser);
  if (!parser.peek().is("[")) return primary;
  Expression node = wrap(Kind::index, parser.peek().position, std::move(primary));
  node.operands.push_back(parser.bracketed("[", "]", [&] {
    Expression index = parser.expression();
    if (parser.peek().is(",")) throw InputError(parser.here(), "arrays of several dimensions are not supported");
    return index;
  }));
  return node;
}

}  // namespace

const Grammar<Expression>& minizinc_grammar() {
  static const Grammar<Expression> grammar{
      .lexicon = {.line_comments = {"%"},
                  .block_comments = {{"/*", "*/"}},
                  .line_ends_are_blanks = true,
                  .case_sensitive = true},
      .operators =
          {
              {Kind::equivalence, Fixity::left, 1, {"<->", "↔"}},
              {Kind::implication, Fixity::left, 2, {"->", "→"}},
              {Kind::reverse_implication, Fixity::left, 2, {"<-", "←"}},
              {Kind::disjunction, Fixity::left, 3, {"\\/", "∨"}},
              {Kind::exclusive_or, Fixity::left, 3, {"xor"}},
              {Kind::conjunction, Fixity::chain, 4, {"/\\", "∧"}},
              {Kind::equal, Fixity::binary, 5, {"=", "=="}},
              {Kind::unequal, Fixity::binary, 5, {"!=", "≠"}},
              {Kind::less, Fixity::binary, 5, {"<"}},
              {Kind::at_most, Fixity::binary, 5, {"<=", "≤"}},
              {Kind::greater, Fixity::binary, 5, {">"}},
              {Kind::at_least, Fixity::binary, 5, {">=", "≥"}},
              {Kind::in, Fixity::binary, 6, {"in", "∈"}},
              {Kind::subset, Fixity::binary, 6, {"subset", "⊆"}},
              {Kind::superset, Fixity::binary, 6, {"superset", "⊇"}},
              {Kind::set_union, Fixity::left, 7, {"union", "∪"}},
              {Kind::set_intersection, Fixity::left, 7, {"intersect", "∩"}},
              {Kind::set_difference, Fixity::left, 7, {"diff"}},
              {Kind::set_symmetric_difference, Fixity::left, 7, {"symdiff"}},
              {Kind::range, Fixity::binary, 8, {".."}},
              {Kind::plus, Fixity::left, 9, {"+"}},
              {Kind::minus, Fixity::left, 9, {"-"}},
              {Kind::times, Fixity::left, 10, {"*"}},
              {Kind::div, Fixity::left, 10, {"div"}},
              {Kind::mod, Fixity::left, 10, {"mod"}},
              {Kind::negation, Fixity::prefix, 11, {"not", "¬"}},
              {Kind::negative, Fixity::prefix, 11, {"-"}},
              {Kind::positive, Fixity::prefix, 11, {"+"}},
              {Kind::concatenation, Fixity::chain, 12, {"++"}},
          },
      .refusals =
          {
              {{"/"},
               "divides floats, which are not supported; use div. If this was /\\ or \\/ in YAML's double quotes, "
               "use single quotes"},
              {{"&", "&&", "||", "!", "and", "or"}, "is not MiniZinc; its connectives are /\\, \\/ and not"},
              {{"[|"}, "starts an array of two dimensions, which is not supported"},
              {{"let",   "case",      "default",  "opt",  "float",      "string", "ann",   "any",
                "tuple", "record",    "infinity", "^",    "<>",         "::",     "<..",   "..<",
                "~",     "predicate", "function", "test", "annotation", "solve",  "output"},
               "is a part of MiniZinc that is not supported"},
          },
      .leaf = read_leaf,
  };
  return grammar;
}

Token take_identifier(Parser<Expression>& parser) {
  const Token& token = parser.peek();
  for (const std::string_view keyword : {"if", "then", "elseif", "else", "endif", "where", "true", "false", "var",
                                         "par", "set", "of", "array", "int", "bool", "enum", "constraint", "include"}) {
    if (token.is(keyword)) throw InputError(parser.here(), "the keyword {} has no place here", keyword);
  }
  if (token.kind != Token::Kind::word && token.kind != Token::Kind::quoted) parser.expected("a name");
  return parser.take();
}

Expression integer_range(std::int64_t first, std::int64_t last) {
  return {.kind = Kind::range, .operands = {{.number = first}, {.number = last}}};
}

Expression parse_expression(std::string_view text, const Location& where) {
  Reader parser(text, where.file, minizinc_grammar(), {where.line, where.column});
  Expression expression = parser.expression();
  if (parser.peek().kind != Token::Kind::end) parser.expected("an operator");
  return expression;
}

}  // namespace interlock
