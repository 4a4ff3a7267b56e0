#include "support/support.h"

namespace interlock {
namespace {

test::Outcome compile(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"ltl", "compile"});
  return test::run_interlock(arguments);
}

doctest::String out(std::vector<std::string> arguments) { return compile(std::move(arguments)).out.c_str(); }

doctest::String refusal(std::vector<std::string> arguments) {
  const test::Outcome outcome = compile(std::move(arguments));
  CHECK(outcome.status == 2);
  CHECK(outcome.out.empty());
  return outcome.err.c_str();
}

using doctest::Contains;

TEST_CASE("ltl compile shows the automaton and two traces") {
  CHECK(compile({"G(alarm -> F reset)"}).out == R"(2 states over 2 atoms
shortest satisfying trace: {}
shortest violating trace: {alarm}

state 0, currently satisfied: G(alarm -> F reset)
  to 0 on !alarm | reset
  to 1 on alarm & !reset

state 1, currently violated: F reset & G(alarm -> F reset)
  to 0 on reset
  to 1 on !reset
)");
  CHECK(out({"G[0..500] a | F[0..99] last"}) == Contains("violating trace: {}x101\n--edges lists"));
}

TEST_CASE("ltl compile says when a property is trivial") {
  CHECK(out({"F a & G !a"}) == Contains("is unsatisfiable"));
  CHECK(out({"G a & G !a"}) == Contains("holds only on the empty trace"));
  CHECK(out({"F last", "--empty", "reject"}) == Contains("is always true"));
}

TEST_CASE("ltl compile gives edges in JSON only when asked") {
  CHECK(out({"F a", "--json"}) == Contains(R"("states": 3)"));
  CHECK(out({"F a", "--json", "--empty", "reject"}) == Contains(R"("states": 2)"));
  CHECK(out({"F a", "--json"}) != Contains("edges"));
  CHECK(out({"F a", "--json", "--edges"}) == Contains(R"("guard": "!a")"));
}

TEST_CASE("ltl compile reads a file, and names it in an error") {
  const test::Scratch folder;
  CHECK(out({"-f", folder.write("good.ltl", "\xef\xbb\xbf# Why.\r\nG(a ->\r\n  F b)\r\n")}) == Contains("2 states"));
  CHECK(refusal({"-f", folder.write("bad.ltl", "G a &\n  F ]")}) == Contains("bad.ltl:2:5: expected an atom"));
  CHECK(refusal({"a", "-f", folder / "good.ltl"}) == Contains("not both"));
}

TEST_CASE("ltl compile notes an atom that Spot would read as an operator") {
  CHECK(doctest::String(compile({"G(a -> Fb)"}).err.c_str()) == Contains("Fb is read as one atom"));
  CHECK(compile({"G(Fumes -> F F1)"}).err.empty());
}

TEST_CASE("ltl compile refuses bad options and what passes the budget") {
  CHECK(refusal({}) == Contains("give a formula"));
  CHECK(refusal({"a", "--syntax", "nusmv"}) == Contains("choose interlock, spot or flloat"));
  CHECK(refusal({"a", "--empty", "yes"}) == Contains("accept or reject"));
  CHECK(refusal({"a", "--format", "svg"}) == Contains("text, dot, hoa or json"));
  CHECK(refusal({"a", "--max-states", "-1"}) == Contains("--max-states"));
  CHECK(refusal({"G(a -> F[20..20] b)", "--max-states", "99"}) == Contains("99 automaton states; split the property"));
}

}  // namespace
}  // namespace interlock
