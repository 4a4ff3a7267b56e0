#include "logic/predicates/functions.h"
#include "logic/predicates/minizinc.h"

namespace interlock {
namespace {

using Reader = Parser<Expression>;

// The library's files only declare functions, which are built in here. Any other file might hold constraints.
void read_include(Reader& parser) {
  if (parser.peek().kind != Token::Kind::quoted) parser.expected("a file's name in quotes");
  const std::string& file = parser.peek().text;
  const std::string stem = file.substr(0, file.rfind(".mzn"));
  if (stem != "globals" && find_function(stem) == nullptr) {
    throw InputError(parser.here(),
                     "including {} is not supported; include globals.mzn, or the file of a supported function",
                     quote(file));
  }
  parser.take();
}

void read_enum(Reader& parser, std::vector<Declaration>& declarations) {
  const Token name = take_identifier(parser);
  parser.expect("=");
  parser.expect("{");
  std::int64_t members = 0;
  while (!parser.peek().is("}")) {
    const Token member = take_identifier(parser);
    declarations.push_back(
        {.name = member.text, .position = member.position, .definition = Expression{.number = ++members}});
    if (!parser.accept(",")) break;
  }
  parser.expect("}");
  declarations.push_back(
      {.name = name.text, .position = name.position, .type = ValueType::set, .definition = integer_range(1, members)});
}

// `int`, or the set that stands in its place.
std::optional<Expression> read_range(Reader& parser) {
  if (parser.accept("int")) return std::nullopt;
  return parser.expression();
}

Declaration read_declaration(Reader& parser) {
  Declaration declaration;
  const bool is_array = parser.accept("array");
  if (is_array) {
    parser.expect("[");
    declaration.index_set = read_range(parser);
    if (parser.peek().is(",")) throw InputError(parser.here(), "arrays of several dimensions are not supported");
    parser.expect("]");
    parser.expect("of");
  }
  declaration.is_variable = !parser.accept("par") && parser.accept("var");
  if (parser.peek().is("set")) {
    if (is_array) throw InputError(parser.here(), "arrays of sets are not supported");
    parser.take();
    parser.expect("of");
    declaration.type = ValueType::set;
    declaration.domain = read_range(parser);
  } else if (parser.accept("bool")) {
    declaration.type = is_array ? ValueType::boolean_array : ValueType::boolean;
  } else {
    declaration.type = is_array ? ValueType::integer_array : ValueType::integer;
    declaration.domain = read_range(parser);
  }
  parser.expect(":");
  const Token name = take_identifier(parser);
  declaration.name = name.text;
  declaration.position = name.position;

  const bool is_finite =
      declaration.type == ValueType::boolean || (declaration.type == ValueType::integer && declaration.domain);
  if (parser.accept("=")) {
    declaration.definition = parser.expression();
  } else if (!declaration.is_variable || !is_finite) {
    parser.expected("\"=\" and a definition", "only a var bool, or a var with a range such as 0..9, may go without");
  }
  return declaration;
}

}  // namespace

Prefix parse_prefix(std::string_view text, const Location& where) {
  Reader parser(text, where.file, minizinc_grammar(), {where.line, where.column});
  Prefix prefix;
  while (parser.peek().kind != Token::Kind::end) {
    if (parser.accept("include")) {
      read_include(parser);
    } else if (parser.accept("enum")) {
      read_enum(parser, prefix.declarations);
    } else if (parser.accept("constraint")) {
      prefix.constraints.push_back(parser.expression());
    } else {
      prefix.declarations.push_back(read_declaration(parser));
    }
    if (parser.peek().kind != Token::Kind::end) parser.expect(";");
  }
  return prefix;
}

}  // namespace interlock
