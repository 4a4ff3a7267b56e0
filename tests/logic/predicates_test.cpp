#include "logic/predicates/predicates.h"

#include "logic/diagram/pass.h"
#include "logic/predicates/minizinc.h"
#include "support/support.h"

namespace interlock {
namespace {

// Over digits, with a variable for each letter of `names`.
CompiledPredicates compile_digits(const std::string& text, const std::string& prefix = "",
                                  std::string_view names = "AB", std::size_t max_nodes = kMaxNodes) {
  PredicateModel model{.file = "m", .prefix = parse_prefix(prefix, {"m", 10, 1})};
  for (const char name : names) model.variables.push_back({{name}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}});
  model.atoms.push_back({parse_expression(text, {"m", 1, 1})});
  return compile_predicates(model, max_nodes);
}

double count_true(const Diagram& diagram) {
  const Pass pass(diagram, 2);
  std::vector<double> cells(pass.cells());
  return pass.forward<SumProduct<double>>(std::vector(pass.weights(), 1.0), std::vector{1.0}, cells)[1];
}

double solutions(const std::string& text, const std::string& prefix = "", std::string_view names = "AB") {
  return count_true(compile_digits(text, prefix, names).truths);
}

std::string repeated(std::string_view text, std::size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST_CASE("a sum of twelve digits needs no table") {
  const Diagram truths = compile_digits("A+B+C+D+E+F = G+H+I+J+K+L", "", "ABCDEFGHIJKL").truths;
  CHECK(truths.node_count() < 500);
  CHECK(count_true(truths) == 39'581'170'420);  // The lucky tickets of twelve digits, OEIS A174061.
}

TEST_CASE("the addition of two numbers of three digits fits the budget") {
  const std::string addition = "100*A + 10*B + C + 100*D + 10*E + F = 1000*G + 100*H + 10*I + J";
  CHECK(count_true(compile_digits(addition, "", "ABCDEFGHIJ").truths) == 1'000'000);
}

TEST_CASE("variables that are compared become neighbours") {
  const CompiledPredicates compiled = compile_digits(R"(A=G /\ B=H /\ C=I /\ D=J /\ E=K /\ F=L)", "", "ABCDEFGHIJKL");
  CHECK(compiled.order == std::vector<std::size_t>{0, 6, 1, 7, 2, 8, 3, 9, 4, 10, 5, 11});
  CHECK(compiled.truths.node_count() == 66);
}

TEST_CASE("div rounds towards zero, and mod has the dividend's sign") {
  CHECK(solutions(R"(-7 div 2 = -3 /\ -7 mod 2 = -1 /\ 7 mod -2 = 1)") == 100);
}

TEST_CASE("what is undefined makes the nearest Boolean false") {
  CHECK(solutions("A div B >= 0") == 90);
  CHECK(solutions("A div B < 0") == 0);
  CHECK(solutions("not (A mod B < 0)") == 100);
  CHECK(solutions("[5, 6][A] > 0") == 20);
  CHECK(solutions("not [true, true][A]") == 80);
  CHECK(solutions("if B = 0 then 0 else A div B endif >= 0") == 100);
  CHECK(solutions("min({}) != A") == 0);
}

TEST_CASE("a range is not spelt out") { CHECK(solutions("A in 5..4000000000000 diff {7}") == 40); }

TEST_CASE("keywords are in lower case, so others may be names") { CHECK(solutions("A < MOD", "int: MOD = 3;") == 30); }

TEST_CASE("constraints limit what is possible, and leave the predicates as they are") {
  const CompiledPredicates compiled =
      compile_digits("big", "var bool: big; constraint big <-> A > 6; constraint A != B");
  CHECK(count_true(compiled.possible) == 90);
  CHECK(count_true(compiled.truths) == 30);
  CHECK_REFUSED(solutions("free", "var bool: free; constraint A > 6 -> free;"), "m:1:1: this depends on a var");
  CHECK_REFUSED(solutions("A > 0", "constraint A < 3;\nconstraint A > 4;"), "m:11:14: with this, the prefix has no");
}

TEST_CASE("what is not supported is refused by name") {
  CHECK_REFUSED(solutions("A > 0 /\\ table([A], [1])"), "m:1:10: the function \"table\" is not supported");
  CHECK_REFUSED(solutions("all_diferent([A, B])"), "did you mean \"all_different\"?");
  CHECK_REFUSED(solutions("let {int: n = 1} in A = n"), "let is a part of MiniZinc that is not supported");
  CHECK_REFUSED(solutions("A ^ 2 = 4"), "m:1:3: ^ is a part");
  CHECK_REFUSED(solutions("A / 2 = 1"), "use div");
  CHECK_REFUSED(solutions("A < 1.5"), "floats are not supported");
  CHECK_REFUSED(solutions("A > 1 && B > 1"), "&& is not MiniZinc");
  CHECK_REFUSED(solutions("[1][A, B] = 1"), "several dimensions");
  CHECK_REFUSED(solutions("all_equal([i | i in 1..A])"), "length depends on the variables");
  CHECK_REFUSED(solutions("A > 0", "predicate f(var int: x) = x > 0;"), "m:10:1: predicate is a part");
  CHECK_REFUSED(solutions("A > 0", "include \"mine.mzn\";"), "including \"mine.mzn\" is not supported");
  CHECK_REFUSED(solutions("A > 0", "var int: n;"), "expected \"=\" and a definition");
}

TEST_CASE("faults of type and name are placed") {
  CHECK_REFUSED(solutions("A + B"), "m:1:3: expected a Boolean, but this is an integer");
  CHECK_REFUSED(solutions("not A = B"), "m:1:5: expected a Boolean");
  CHECK_REFUSED(solutions("A < B < 3"), "add parentheses");
  CHECK_REFUSED(solutions("abs(A, B) = 1"), "abs takes (an integer), but is given (an integer, an integer)");
  CHECK_REFUSED(solutions("forall(i in 1..0)(i > limmit)", "int: limit = 1;"), "did you mean \"limit\"?");
  CHECK_REFUSED(solutions("A > 0", "int: n = m; int: m = n;"), "\"n\" is defined by itself");
  CHECK_REFUSED(solutions("A > 0", "int: A = 1;"), "already names");
  CHECK_REFUSED(solutions("A > 0", "array[1..3] of int: a = [1, 2];"), "m:10:21: the array has 2 elements");
}

TEST_CASE("limits end in a refusal") {
  CHECK_REFUSED(solutions("A * 4000000000 * 4000000000 > 0"), "can exceed 2^62");
  CHECK_REFUSED(solutions("sum(i in 1..4000000000000)(i) > A"), "gave up at the budget");
  CHECK_REFUSED(compile_digits("A*B*C = D*E*F", "", "ABCDEF", 200), "m:1:7: gave up at the budget of 200");
  for (const char* opening : {"(", "[", "{", "abs(", "-", "if ", "A + "}) {
    CHECK_REFUSED(solutions(repeated(opening, 5'000)), "nested deeper");
  }
  std::string chain;
  for (int i = 0; i < 2'000; ++i) chain += fmt::format("int: n{} = n{};", i, i + 1);
  CHECK_REFUSED(solutions("A > 0", chain + "int: n2000 = 0;"), "nested deeper");
}

}  // namespace
}  // namespace interlock
