#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "logic/syntax/scanner.h"

namespace interlock {

// Parentheses and prefix operators nest no deeper, so that every recursion over a syntax tree is safe.
inline constexpr std::size_t kMaxNesting = 200;

enum class Fixity {
  prefix,
  chain,   // a & b & c is one node with three operands.
  binary,  // a -> b -> c is refused, and so is a mix of such operators of one level.
};

template <class Kind>
struct Operator {
  Kind kind;
  Fixity fixity;
  int level;                                // A higher level binds more tightly.
  std::vector<std::string_view> spellings;  // The first is the one that is printed.
};

// Words and symbols of a neighbouring language, and why they have no place in this one.
struct Refusal {
  std::vector<std::string_view> spellings;
  std::string_view reason;
};

template <class Node>
class Parser;

// A language, as a table. A Node is an aggregate with the members `kind`, `operands` and `position`.
template <class Node>
struct Grammar {
  Lexicon lexicon;  // The spellings below need not be repeated in it.
  std::vector<Operator<typename Node::Kind>> operators;
  std::vector<Refusal> refusals;
  Node (*leaf)(Parser<Node>&);  // Reads an operand that starts with no operator or parenthesis.
};

// The one parsing engine: precedence climbing over a Grammar. Line ends are tokens, except inside parentheses.
// The text and the grammar must outlive it. Every error is an InputError with a line and a column.
template <class Node>
class Parser {
 public:
  Parser(std::string_view text, const std::string& file, const Grammar<Node>& grammar)
      : grammar_(grammar), scanner_(text, file, lexicon_of(grammar)) {
    take();
  }

  const Token& peek() const { return token_; }
  Location here() const { return scanner_.locate(token_.position); }

  Token take() {
    Token taken = std::exchange(token_, scanner_.next());
    while (open_ > 0 && token_.kind == Token::Kind::line_end) token_ = scanner_.next();
    for (const Refusal& refusal : grammar_.refusals) {
      if (at(refusal.spellings)) throw InputError(here(), "{} {}", token_.text, refusal.reason);
    }
    return taken;
  }

  bool accept(std::string_view spelling) {
    if (!token_.is(spelling)) return false;
    take();
    return true;
  }

  void expect(std::string_view spelling) {
    if (!accept(spelling)) expected(quote(spelling));
  }

  // Names are not repeated in the message: a file given by mistake may hold reports.
  [[noreturn]] void expected(std::string_view what, std::string_view advice = "") const {
    std::string found = "a name";
    if (token_.kind == Token::Kind::symbol || infix() != nullptr) found = quote(token_.text);
    if (token_.kind == Token::Kind::number) found = "a number";
    if (token_.kind == Token::Kind::line_end || token_.kind == Token::Kind::end) found = "the end of the line";
    throw InputError(here(), "expected {}, found {}{}{}", what, found, advice.empty() ? "" : "; ", advice);
  }

  // What `read` makes of the text between parentheses.
  auto parenthesised(auto&& read) {
    const Position opened = token_.position;
    descend();
    ++open_;
    expect("(");
    auto inside = read();
    if (!token_.is(")")) {
      expected(fmt::format("\")\" to close the parenthesis at line {}, column {}", opened.line, opened.column));
    }
    --open_;
    --depth_;
    take();
    return inside;
  }

  // The longest expression whose operators are of `lowest` level or above.
  Node expression(int lowest = 0) {
    Node left = operand();
    for (const Entry* entry = infix(); entry != nullptr && entry->level >= lowest; entry = infix()) {
      Node node{.kind = entry->kind, .position = token_.position};
      node.operands.push_back(std::move(left));
      do {
        take();
        node.operands.push_back(expression(entry->level + 1));
      } while (entry->fixity == Fixity::chain && infix() == entry);
      if (const Entry* next = infix(); next != nullptr && next->level == entry->level) {
        throw InputError(here(), "this can be read as (a {0} b) {1} c or as a {0} (b {1} c); add parentheses",
                         entry->spellings.front(), next->spellings.front());
      }
      left = std::move(node);
    }
    return left;
  }

 private:
  using Entry = Operator<typename Node::Kind>;

  static Lexicon lexicon_of(const Grammar<Node>& grammar) {
    Lexicon lexicon = grammar.lexicon;
    const auto add = [&](const auto& row) { std::ranges::copy(row.spellings, std::back_inserter(lexicon.symbols)); };
    std::ranges::for_each(grammar.operators, add);
    std::ranges::for_each(grammar.refusals, add);
    return lexicon;
  }

  bool at(const std::vector<std::string_view>& spellings) const {
    return std::ranges::any_of(spellings, [this](std::string_view spelling) { return token_.is(spelling); });
  }

  const Entry* infix() const {
    for (const Entry& entry : grammar_.operators) {
      if (entry.fixity != Fixity::prefix && at(entry.spellings)) return &entry;
    }
    return nullptr;
  }

  void descend() {
    if (++depth_ > kMaxNesting) throw InputError(here(), "nested deeper than the limit of {} levels", kMaxNesting);
  }

  Node operand() {
    if (token_.is("(")) return parenthesised([this] { return expression(); });
    for (const Entry& entry : grammar_.operators) {
      if (entry.fixity != Fixity::prefix || !at(entry.spellings)) continue;
      descend();
      Node node{.kind = entry.kind, .position = take().position};
      node.operands.push_back(expression(entry.level));
      --depth_;
      return node;
    }
    if (infix() != nullptr) expected("an operand");
    return grammar_.leaf(*this);
  }

  const Grammar<Node>& grammar_;
  Scanner scanner_;
  Token token_;
  std::size_t depth_ = 0;
  std::size_t open_ = 0;  // Parentheses.
};

}  // namespace interlock
