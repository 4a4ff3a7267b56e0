#include "logic/filter/filter.h"

#include <cmath>
#include <functional>
#include <map>

#include "base/random.h"
#include "logic/automata/compile.h"
#include "logic/filter/explainer.h"
#include "logic/filter/gradient.h"
#include "logic/syntax/temporal.h"
#include "support/support.h"

namespace interlock {
namespace {

using Steps = std::vector<Evidence>;

// Equal to nine digits, however small.
doctest::Approx near(double value) { return doctest::Approx(value).epsilon(1e-9).scale(1e-300); }

Automaton automaton_of(std::string_view formula) { return compile(parse_formula(formula)); }

// Atoms that are not named are false.
Evidence evidence_of(const Automaton& automaton, const std::map<std::string, double>& probabilities) {
  Evidence evidence(automaton.variables());
  for (std::size_t i = 0; i < evidence.variables(); ++i) {
    const auto found = probabilities.find(automaton.variables()[i].name);
    evidence.set_probability(i, found == probabilities.end() ? 0 : found->second);
  }
  return evidence;
}

State state_after(const Automaton& automaton, const std::map<std::string, double>& values) {
  return automaton.next(Automaton::kInitial, evidence_of(automaton, values).values());
}

// Over a Boolean and a three-valued variable, which paths may skip. The last state is a rejecting sink.
Automaton random_automaton(Random& random) {
  const std::vector<Variable> variables{{.name = "p"}, {.name = "X", .values = {"0", "1", "2"}}};
  constexpr Terminal kStates = 4;
  DiagramBuilder builder(sizes_of(variables));
  const auto leaf = [&](std::size_t /*value*/) { return builder.constant(random.below(kStates)); };
  const auto on_x = [&](std::size_t value) { return random.below(4) == 0 ? leaf(value) : builder.branch(1, leaf); };
  std::vector<NodeId> roots;
  while (roots.size() + 1 < kStates) roots.push_back(random.below(4) == 0 ? on_x(0) : builder.branch(0, on_x));
  roots.push_back(builder.constant(kStates - 1));
  return {variables, builder.freeze(roots), {true, random.below(2) == 0, false, false}};
}

// Certain, missing, uncertain, and uncertain with exact zeros.
Steps random_steps(const Automaton& automaton, std::size_t count, Random& random) {
  Steps steps(count, Evidence(automaton.variables()));
  for (Evidence& step : steps) {
    for (std::size_t i = 0; i < step.variables(); ++i) {
      if (random.below(8) == 0) continue;
      std::vector<double> weights(step.weights(i).size());
      for (double& weight : weights) weight = random.below(3) == 0 ? 0 : random.uniform();
      weights[random.below(weights.size())] += 0.1;
      step.set_distribution(i, weights);
    }
  }
  return steps;
}

Prior random_prior(const Automaton& automaton, Random& random) {
  Prior prior{.doubt = 0.05};
  for (State from = 0; from < automaton.states(); ++from) {
    for (const State to : automaton.successors(from)) prior.counts.push_back({from, to, 1.0 * random.below(3)});
  }
  return prior;
}

// The plain twin, for the automata of `random_automaton`: every sequence of assignments, one at a time.
struct Enumeration {
  const Automaton& automaton;
  const Prior& prior;

  double prior_weight(State from, State to) const {
    double count = 0;
    double total = 0;
    for (const Prior::Count& entry : prior.counts) {
      total += entry.from == from ? entry.count : 0;
      count += entry.from == from && entry.to == to ? entry.count : 0;
    }
    double uniform = 0;
    for (std::uint32_t i = 0; i < 6; ++i) uniform += automaton.next(from, Assignment{i / 3, i % 3}) == to ? 1.0 / 6 : 0;
    return total == 0 ? 1 : prior.doubt + (1 - prior.doubt) * count / total / uniform;
  }

  // `weights` is [steps, 5]. Calls `visit` with each sequence's states and weight.
  void each(const Matrix<double>& weights, const std::function<void(const std::vector<State>&, double)>& visit) const {
    Matrix<double> factors(automaton.states(), automaton.states());
    for (State from = 0; from < automaton.states(); ++from) {
      for (const State to : automaton.successors(from)) factors(from, to) = prior_weight(from, to);
    }
    std::vector<State> states{Automaton::kInitial};
    const std::function<void(double)> extend = [&](double weight) {
      const std::size_t step = states.size() - 1;
      if (step == weights.rows()) return visit(states, weight);
      for (std::uint32_t i = 0; i < 6; ++i) {
        const State from = states.back();
        states.push_back(automaton.next(from, Assignment{i / 3, i % 3}));
        extend(weight * weights(step, i / 3) * weights(step, 2 + i % 3) * factors(from, states.back()));
        states.pop_back();
      }
    };
    extend(1);
  }

  std::vector<double> distribution(const Matrix<double>& weights) const {
    std::vector<double> masses(automaton.states());
    double total = 0;
    each(weights, [&](const std::vector<State>& states, double weight) {
      masses[states.back()] += weight;
      total += weight;
    });
    for (double& mass : masses) mass /= total;
    return masses;
  }
};

Matrix<double> weights_of(std::span<const Evidence> steps) {
  Matrix<double> weights(0, steps.front().weights().size());
  for (const Evidence& step : steps) weights.append(step.weights());
  return weights;
}

// Half of the cases have a prior.
void for_random_cases(int count, const std::function<void(const Filter&, const Enumeration&, const Steps&)>& check) {
  for (int seed = 0; seed < count; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Automaton automaton = random_automaton(random);
    const Prior prior = seed % 2 == 0 ? Prior() : random_prior(automaton, random);
    check(Filter(automaton, prior), {automaton, prior}, random_steps(automaton, 1 + random.below(3), random));
  }
}

TEST_CASE("wide numbers agree with doubles, and go on where those end") {
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    const double a = std::ldexp(random.uniform() - 0.5, static_cast<int>(random.below(900)) - 450);
    const double b = std::ldexp(random.uniform() - 0.5, static_cast<int>(random.below(900)) - 450);
    CHECK((Wide(a) + Wide(b)).to_double() == a + b);
    CHECK((Wide(a) * Wide(b)).to_double() == a * b);
    CHECK((Wide(a) / Wide(b)).to_double() == a / b);
    CHECK((Wide(a) < Wide(b)) == (a < b));
  }
  const Wide tiny = Wide(1e-300) * Wide(1e-300);
  CHECK(tiny.log() == near(-600 * std::log(10)));
  CHECK(((tiny + tiny + Wide()) / tiny).to_double() == 2);
  CHECK((tiny - tiny).is_zero());
  CHECK(Wide() < tiny);
}

TEST_CASE("the filter equals enumeration") {
  for_random_cases(200, [](const Filter& filter, const Enumeration& twin, const Steps& steps) {
    Belief belief;
    for (const Evidence& step : steps) filter.advance(belief, step);
    const std::vector<double> expected = twin.distribution(weights_of(steps));
    for (State state = 0; state < expected.size(); ++state) {
      CHECK(belief.mass(state).to_double() == near(expected[state]));
    }
  });
}

TEST_CASE("the filter's gradient equals the enumeration's differences, at exact zeros too") {
  for_random_cases(30, [](const Filter& filter, const Enumeration& twin, const Steps& steps) {
    Random random(steps.size());
    Matrix<Wide> slopes(steps.size(), filter.automaton().states());
    for (Wide& slope : slopes.values()) slope = Wide(random.uniform() - 0.5);
    const auto loss = [&](std::size_t changed, double change) {
      Matrix<double> weights = weights_of(steps);
      weights.values()[changed] += change;
      Matrix<double> so_far(0, weights.columns());
      double sum = 0;
      for (std::size_t step = 0; step < steps.size(); ++step) {
        so_far.append(weights.row(step));
        const std::vector<double> masses = twin.distribution(so_far);
        for (State state = 0; state < masses.size(); ++state) sum += masses[state] * slopes(step, state).to_double();
      }
      return sum;
    };
    const Matrix<Wide> found = gradient(filter, steps, slopes);
    for (std::size_t i = 0; i < found.values().size(); ++i) {
      CHECK(found.values()[i].to_double() == doctest::Approx((loss(i, 1e-7) - loss(i, -1e-7)) / 2e-7).epsilon(1e-6));
    }
  });
}

TEST_CASE("the gradient of a logarithm holds where the probability is below a double's range") {
  const Filter filter(automaton_of("G p"));
  const Steps steps(2000, evidence_of(filter.automaton(), {{"p", 0.25}}));
  const State alive = state_after(filter.automaton(), {{"p", 1}});
  const Wide probability = distributions(filter, steps)(1999, alive);
  CHECK(probability.log() == near(2000 * std::log(0.25)));
  Matrix<Wide> slopes(2000, filter.automaton().states());
  slopes(1999, alive) = Wide(1) / probability;
  const Matrix<Wide> found = gradient(filter, steps, slopes);
  for (const std::size_t step : {0, 1000, 1999}) CHECK((found(step, 1) - found(step, 0)).to_double() == near(4));
}

TEST_CASE("an explanation is the most probable violating sequence") {
  int explained = 0;
  for_random_cases(200, [&](const Filter& filter, const Enumeration& twin, const Steps& steps) {
    const Automaton& automaton = filter.automaton();
    Explainer explainer;
    for (const Evidence& step : steps) explainer.advance(filter, step);
    for (const Verdict verdict : {Verdict::violated, Verdict::currently_violated}) {
      const auto best = [&](const Matrix<double>& weights) {
        double most = 0;
        twin.each(weights, [&](const std::vector<State>& states, double weight) {
          if (automaton.verdict(states.back()) == verdict) most = std::max(most, weight);
        });
        return most;
      };
      // Among states that are all violated, a prior still moves mass after the trail has ended.
      const bool one_sink = automaton.verdict(1) != Verdict::violated && automaton.verdict(2) != Verdict::violated;
      if (!one_sink && !twin.prior.counts.empty()) continue;
      const Trail* trail = verdict == Verdict::violated ? explainer.violation() : explainer.pending(automaton);
      Matrix<double> weights = weights_of(steps);
      const double expected = best(weights);
      REQUIRE((trail != nullptr) == (expected > 0));
      if (trail == nullptr) continue;
      // Holding the sequence to the trail's readings loses nothing.
      for (std::size_t i = 0; i < trail->moves().size(); ++i) {
        const auto readings = trail->readings(i);
        for (std::uint32_t j = 0; j < 5; ++j) {
          if (j != readings[0].value && j != 2 + readings[1].value) weights(trail->moves()[i].step, j) = 0;
        }
      }
      CHECK(best(weights) == near(expected));
      CHECK(automaton.verdict(trail->moves().back().to) == verdict);
      ++explained;
    }
  });
  CHECK(explained > 150);
}

TEST_CASE("a million steps neither drift nor lose a state") {
  const Filter filter(automaton_of("G !p"));
  const State alive = state_after(filter.automaton(), {});
  for (const double doubt : {1e-7, 0.25}) {
    const Evidence step = evidence_of(filter.automaton(), {{"p", doubt}});
    Belief belief;
    for (int i = 0; i < 1'000'000; ++i) filter.advance(belief, step);
    CHECK(std::abs(belief.mass(alive).log() - 1e6 * std::log1p(-doubt)) < 1e-9);
    CHECK((belief.shares()[0].mass + belief.shares()[1].mass).to_double() == doctest::Approx(1).epsilon(1e-15));
  }
}

TEST_CASE("small probabilities do not become 0, and impossible states stay so") {
  const Filter filter(automaton_of("G !(p & q)"));
  const Automaton& automaton = filter.automaton();
  const State dead = state_after(automaton, {{"p", 1}, {"q", 1}});
  Belief belief;
  filter.advance(belief, evidence_of(automaton, {{"p", 0.5}}));
  CHECK(belief.shares().size() == 1);
  filter.advance(belief, evidence_of(automaton, {{"p", 1e-200}, {"q", 1e-200}}));
  CHECK(belief.mass(dead).log() == near(-400 * std::log(10)));
  filter.advance(belief, evidence_of(automaton, {{"p", 1e-30}, {"q", 1}}));
  for (int i = 0; i < 1000; ++i) filter.advance(belief, evidence_of(automaton, {{"p", 0.5}}));
  CHECK(Verdicts(automaton, belief)[Verdict::violated] == near(1e-30));
}

TEST_CASE("states whose masses are further apart than a double's range each keep theirs") {
  const Filter filter(automaton_of("G(r -> G !p)"));
  const Evidence step = evidence_of(filter.automaton(), {{"r", 0.5}});
  Belief belief;
  for (int i = 0; i < 3000; ++i) filter.advance(belief, step);
  filter.advance(belief, evidence_of(filter.automaton(), {{"p", 1}}));
  CHECK(belief.mass(Automaton::kInitial).log() == near(3000 * std::log(0.5)));
}

TEST_CASE("an automaton with too many letters is as exact, before and after its masses leave a double's range") {
  const Filter filter(automaton_of("F a & F b & F c & F d & F e & F f"));
  const Automaton& automaton = filter.automaton();
  REQUIRE(!find_letters(automaton.transitions()));
  REQUIRE(find_letters(automaton_of("F a & F b").transitions()));
  const Evidence step = evidence_of(automaton, {{"a", .1}, {"b", .2}, {"c", .3}, {"d", .4}, {"e", .5}, {"f", .6}});
  const State seen_a = state_after(automaton, {{"a", 1}});
  Belief belief;
  for (int steps = 1; steps <= 500; ++steps) {
    filter.advance(belief, step);
    CHECK(belief.mass(seen_a).log() ==
          near(std::log1p(-std::pow(.9, steps)) + steps * std::log(.8 * .7 * .6 * .5 * .4)));
  }
}

TEST_CASE("a prior cannot overrule a certain observation") {
  const Automaton automaton = automaton_of("G !p");
  const Filter filter(automaton, {.counts = {{0, 0, 1e9}}, .doubt = 1e-6});
  Belief belief;
  filter.advance(belief, evidence_of(automaton, {{"p", 0.9}}));
  CHECK(Verdicts(automaton, belief).acceptance() > 0.99);
  filter.advance(belief, evidence_of(automaton, {{"p", 1}}));
  CHECK(Verdicts(automaton, belief)[Verdict::violated] == 1);

  CHECK_THROWS_AS(Filter(automaton, {.counts = {{0, 0, 1}}, .doubt = 0}), std::invalid_argument);
  CHECK_THROWS_AS(Filter(automaton, {.counts = {{1, 0, 1}}}), std::invalid_argument);
}

TEST_CASE("a prior brings back a state that had decayed below a double's range") {
  const Automaton automaton = automaton_of("G !p");
  const Filter filter(automaton, {.counts = {{0, 0, 1}}});
  Belief belief;
  for (int i = 0; i < 400; ++i) filter.advance(belief, evidence_of(automaton, {{"p", 0.99}}));
  CHECK(Verdicts(automaton, belief).acceptance() == 0);
  for (int i = 0; i < 2400; ++i) filter.advance(belief, evidence_of(automaton, {}));
  CHECK(Verdicts(automaton, belief).acceptance() > 0.99);
}

TEST_CASE("an explanation keeps its trigger over a long wait, in a bounded trail") {
  const Filter filter(automaton_of("G(r -> G !p)"));
  Explainer explainer;
  for (int step = 0; step < 5000; ++step) {
    const double p = step == 4000 ? 0.9 : 0.3;  // By then the chance of no violation is 1e-619.
    explainer.advance(filter, evidence_of(filter.automaton(), {{"r", step == 7 ? 0.8 : 0.1}, {"p", p}}));
  }
  REQUIRE(explainer.violation() != nullptr);
  const auto moves = explainer.violation()->moves();
  CHECK(moves.size() == Trail::kMaxSteps);
  CHECK(moves.front().step == 7);
  CHECK(moves.back().step == 4000);
}

TEST_CASE("evidence refuses what is no distribution") {
  Evidence evidence(std::vector<Variable>{{.name = "p"}});
  for (const double probability : {-0.1, 1.1, std::nan(""), HUGE_VAL}) {
    CHECK_THROWS_AS(evidence.set_probability(0, probability), std::invalid_argument);
  }
  CHECK_THROWS_AS(evidence.set_distribution(0, std::vector{0.0, 0.0}), std::invalid_argument);
  CHECK_THROWS_AS(evidence.set_value(0, 2), std::invalid_argument);
  CHECK(evidence.missing() == 1);
}

}  // namespace
}  // namespace interlock
