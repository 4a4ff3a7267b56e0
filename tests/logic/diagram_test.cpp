#include <map>

#include "logic/diagram/builder.h"
#include "logic/diagram/pass.h"
#include "support/support.h"

namespace interlock {
namespace {

const std::vector<std::uint32_t> kSizes{3, 2, 1, 5, 2};
constexpr std::size_t kTerminals = 4;

std::vector<Assignment> assignments(const std::vector<std::uint32_t>& sizes) {
  std::vector<Assignment> all(1);
  for (const std::uint32_t size : sizes) {
    for (Assignment start : std::exchange(all, {})) {
      for (start.push_back(0); start.back() < size; ++start.back()) all.push_back(start);
    }
  }
  return all;
}

// It skips about a third of the variables on each path.
NodeId random_node(DiagramBuilder& builder, Random& random, std::size_t terminals, std::size_t variable = 0) {
  if (variable == builder.sizes().size()) return builder.constant(random.below(terminals));
  const auto below = [&](std::size_t /*value*/) { return random_node(builder, random, terminals, variable + 1); };
  return random.below(3) == 0 ? below(0) : builder.branch(variable, below);
}

// A pass with weights that are not normalised, some of them zero, and the same sums by enumeration.
struct Weighted {
  Diagram diagram;
  Pass pass{diagram, kTerminals};
  std::vector<double> weights;
  std::vector<double> roots;
  std::vector<double> cells = std::vector<double>(pass.cells());

  explicit Weighted(Random random) : diagram(three_roots(random)) {
    while (weights.size() < pass.weights()) weights.push_back(random.below(8) == 0 ? 0 : 3 * random.uniform());
    while (roots.size() < 3) roots.push_back(random.uniform());
  }

  static Diagram three_roots(Random& random) {
    DiagramBuilder builder(kSizes);
    std::vector<NodeId> made(3);
    for (NodeId& root : made) root = random_node(builder, random, kTerminals);
    return builder.freeze(made);
  }

  double share(std::size_t root, const Assignment& values, std::size_t terminal) const {
    double product =
        diagram.evaluate(diagram.roots()[root], values) == static_cast<Terminal>(terminal) ? roots[root] : 0;
    for (std::size_t i = 0; i < values.size(); ++i) product *= weights[pass.offset(i) + values[i]];
    return product;
  }

  template <class Semiring>
  double enumerated(std::size_t terminal) const {
    double total = 0;
    for (const Assignment& values : assignments(kSizes)) {
      for (std::size_t root = 0; root < roots.size(); ++root)
        total = Semiring::plus(total, share(root, values, terminal));
    }
    return total;
  }
};

TEST_CASE("diagram operations agree with their definitions") {
  constexpr Terminal kHuge = Terminal{1} << 40;
  Random random(1);
  for (int round = 0; round < 20; ++round) {
    DiagramBuilder builder(kSizes);
    const NodeId a = random_node(builder, random, 9);
    const NodeId b = random_node(builder, random, 9);
    const NodeId condition = random_node(builder, random, 2);
    const Diagram frozen = builder.freeze(
        std::vector{builder.apply(a, b, [](Terminal x, Terminal y) { return x - y * kHuge; }),
                    builder.map(a, [](Terminal x) { return x % 3; }), builder.if_then_else(condition, a, b)});
    DiagramBuilder other(kSizes);
    const std::vector<NodeId> roots = other.import(frozen);
    for (const Assignment& values : assignments(kSizes)) {
      const Terminal x = builder.evaluate(a, values);
      const Terminal y = builder.evaluate(b, values);
      CHECK(other.evaluate(roots[0], values) == x - y * kHuge);
      CHECK(other.evaluate(roots[1], values) == x % 3);
      CHECK(other.evaluate(roots[2], values) == (builder.evaluate(condition, values) != 0 ? x : y));
    }
    CHECK(builder.apply(builder.apply(a, b, std::plus()), b, std::minus()) == a);
    CHECK(builder.disjunction(condition, builder.negation(condition)) == Nodes::kTrue);
  }
}

TEST_CASE("composing replaces each variable by a diagram") {
  const std::vector<std::uint32_t> sizes{4, 3, 2};
  Random random(2);
  for (int round = 0; round < 20; ++round) {
    const Diagram source = Weighted::three_roots(random);
    DiagramBuilder builder(sizes);
    std::vector<NodeId> replacements;
    replacements.reserve(kSizes.size());
    for (const std::uint32_t size : kSizes) replacements.push_back(random_node(builder, random, size));
    const NodeId composed = builder.compose(source, replacements).back();
    for (const Assignment& values : assignments(sizes)) {
      Assignment inner;
      for (const NodeId replacement : replacements) inner.push_back(builder.evaluate(replacement, values));
      CHECK(builder.evaluate(composed, values) == source.evaluate(source.roots().back(), inner));
    }
  }
}

TEST_CASE("a builder gives up at its budget") {
  DiagramBuilder builder(std::vector<std::uint32_t>(20, 2), 1000);
  const auto all_distinct = [&] {
    NodeId sum = builder.constant(0);
    for (std::size_t i = 0; i < 20; ++i) {
      sum = builder.apply(sum, builder.table(i, std::vector<Terminal>{0, Terminal{1} << i}), std::plus());
    }
  };
  CHECK_THROWS_WITH_AS(all_distinct(), "gave up at the budget of 1000 decision diagram nodes", OverBudget);
}

TEST_CASE("the pass gives sums, maxima and the assignments that reach them") {
  for (int seed = 0; seed < 20; ++seed) {
    Weighted made{Random(seed)};
    for (std::size_t terminal = 0; terminal < kTerminals; ++terminal) {
      CHECK(made.pass.forward<SumProduct<double>>(made.weights, made.roots, made.cells)[terminal] ==
            doctest::Approx(made.enumerated<SumProduct<double>>(terminal)));
      const double most = made.pass.forward<MaxProduct<double>>(made.weights, made.roots, made.cells)[terminal];
      CHECK(most == doctest::Approx(made.enumerated<MaxProduct<double>>(terminal)));
      if (most == 0) continue;
      Assignment values(kSizes.size());
      const std::size_t root = made.pass.best<MaxProduct<double>>(made.cells, terminal, values);
      CHECK(made.share(root, values, terminal) == doctest::Approx(most));
    }
  }
}

TEST_CASE("the pass's gradient is exact, for skipped variables and zero weights too") {
  const std::vector<double> upstream{1, -2, 0.5, 3};
  for (int seed = 0; seed < 5; ++seed) {
    Weighted made{Random(seed)};
    const auto loss = [&] {
      double total = 0;
      for (std::size_t t = 0; t < kTerminals; ++t) total += upstream[t] * made.enumerated<SumProduct<double>>(t);
      return total;
    };
    // The loss is linear in each input.
    const auto slope = [&, before = loss()](double& input) {
      const double kept = std::exchange(input, input + 1);
      const double after = loss();
      input = kept;
      return after - before;
    };
    std::vector<double> adjoints(made.pass.cells());
    made.pass.forward<SumProduct<double>>(made.weights, made.roots, made.cells);
    const auto gradient = made.pass.backward<SumProduct<double>>(made.cells, upstream, adjoints);
    for (std::size_t i = 0; i < made.weights.size(); ++i)
      CHECK(gradient.weights[i] == doctest::Approx(slope(made.weights[i])));
    for (std::size_t i = 0; i < made.roots.size(); ++i)
      CHECK(gradient.roots[i] == doctest::Approx(slope(made.roots[i])));
  }
}

TEST_CASE("with unit weights the pass counts, and samples uniformly") {
  Weighted made{Random(3)};
  std::ranges::fill(made.weights, 1);
  made.roots = {0, 1, 0};
  Random random(4);
  const auto terminal = static_cast<std::size_t>(made.diagram.terminals(made.diagram.roots()[1]).front());
  const double count = made.pass.forward<SumProduct<double>>(made.weights, made.roots, made.cells)[terminal];
  REQUIRE(count == made.enumerated<SumProduct<double>>(terminal));
  std::map<Assignment, int> draws;
  Assignment values(kSizes.size());
  for (int i = 0; i < 400 * count; ++i) {
    REQUIRE(made.pass.sample(made.cells, terminal, random, values) == 1);
    ++draws[values];
  }
  CHECK(draws.size() == count);
  for (const auto& [drawn, times] : draws) {
    CHECK(made.share(1, drawn, terminal) == 1);
    CHECK(std::abs(times - 400) < 80);
  }
}

}  // namespace
}  // namespace interlock
