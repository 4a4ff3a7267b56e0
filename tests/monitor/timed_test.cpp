// Past operators and bounds in time, against their definitions.
#include <array>

#include "base/random.h"
#include "logic/syntax/temporal.h"
#include "monitor/check/watch.h"
#include "support/support.h"

namespace interlock {
namespace {

using namespace std::chrono_literals;
using Kind = Formula::Kind;

struct Step {
  unsigned atoms = 0;  // A bit for each of a and b.
  Duration time{0};
};

using Steps = std::vector<Step>;

bool holds(const Formula& formula, const Steps& steps, std::size_t now) {
  const auto at = [&](std::size_t operand, std::size_t step) { return holds(formula.operands[operand], steps, step); };
  const auto is_within = [&](std::size_t from, std::size_t to) {
    if (!formula.bounds) return true;
    const std::uint64_t distance = formula.bounds->timed ? (steps[to].time - steps[from].time).count() : to - from;
    return formula.bounds->first <= distance && distance <= formula.bounds->last;
  };
  // Whether the last operand has that value at a step in reach, with any other operand true on the way.
  const auto finds = [&](bool value, int direction) {
    for (std::size_t step = now; step < steps.size(); step += direction) {
      if (is_within(std::min(now, step), std::max(now, step)) && at(formula.operands.size() - 1, step) == value)
        return true;
      if (formula.operands.size() == 2 && !at(0, step)) break;
    }
    return false;
  };
  switch (formula.kind) {
    case Kind::atom:
      return (steps[now].atoms >> (formula.name[0] - 'a')) % 2 != 0;
    case Kind::negation:
      return !at(0, now);
    case Kind::conjunction:
      return at(0, now) && at(1, now);
    case Kind::implication:
      return !at(0, now) || at(1, now);
    case Kind::next:
      return now + 1 < steps.size() && at(0, now + 1);
    case Kind::previously:
      return now > 0 && at(0, now - 1);
    case Kind::eventually:
    case Kind::until:
      return finds(true, 1);
    case Kind::always:
      return !finds(false, 1);
    case Kind::historically:
      return !finds(false, -1);
    default:
      return finds(true, -1);
  }
}

Formula random_formula(Random& random, int depth, bool may_look_ahead) {
  if (depth == 0 || random.below(7) == 0) return atom(random.below(2) == 0 ? "a" : "b");
  const std::vector kinds{Kind::negation,     Kind::conjunction, Kind::implication, Kind::previously, Kind::once,
                          Kind::historically, Kind::since,       Kind::next,        Kind::until,      Kind::eventually,
                          Kind::eventually,   Kind::always,      Kind::always};
  Formula formula{.kind = kinds[random.below(may_look_ahead ? kinds.size() : 7)]};
  const bool is_binary = formula.kind == Kind::conjunction || formula.kind == Kind::implication ||
                         formula.kind == Kind::since || formula.kind == Kind::until;
  for (int i = 0; i < (is_binary ? 2 : 1); ++i)
    formula.operands.push_back(random_formula(random, depth - 1, may_look_ahead && !is_past(formula.kind)));
  if ((formula.kind >= Kind::once || formula.kind == Kind::eventually || formula.kind == Kind::always) &&
      random.below(4) > 0) {
    const bool timed = random.below(3) > 0;
    const std::uint64_t unit = timed ? 1'000'000 : 1;
    const std::uint64_t first = random.below(2) * random.below(3);
    formula.bounds = Bounds{first * unit, (first + random.below(3)) * unit, timed};
  }
  return formula;
}

Steps random_steps(Random& random, std::size_t count) {
  Duration from{0};
  Steps steps(count);
  for (Step& step : steps)
    step = {static_cast<unsigned>(random.below(4)), from += std::vector{0s, 1s, 1s, 2s, 9s}[random.below(5)]};
  return steps;
}

// `chances` are those of a and b.
EpisodeFinder::Finding advance(Watch& watch, const Property& property, Duration time,
                               const std::array<double, 2>& chances) {
  Evidence evidence = property.blank_evidence();
  for (const Property::Input& input : property.inputs())
    evidence.set_probability(input.variable.value_or(0), chances.at(input.name[0] - 'a'));
  watch.clock.advance({time, time});
  return watch.advance(property, {}, evidence);
}

EpisodeFinder::Finding advance(Watch& watch, const Property& property, const Step& step) {
  return advance(watch, property, step.time, {(step.atoms & 1) != 0 ? 1.0 : 0.0, (step.atoms & 2) != 0 ? 1.0 : 0.0});
}

TEST_CASE("timed and past formulas hold exactly where their definitions say, and a final verdict is final") {
  Random random(1);
  for (int round = 0; round < 600; ++round) {
    const Formula formula = random_formula(random, 3, true);
    INFO(to_ltlf(formula));
    REQUIRE(parse_formula(to_ltlf(formula)) == formula);
    const Property property(formula, {.tick = 1s});
    bool agrees = true;
    for (int trace = 0; trace < 15; ++trace) {
      Watch watch;
      Steps seen;
      for (const Step& step : random_steps(random, 9)) {
        const Verdicts before = watch.verdicts(property);
        advance(watch, property, seen.emplace_back(step));
        for (const Verdict final : {Verdict::violated, Verdict::satisfied})
          agrees = agrees && before[final] <= watch.verdicts(property)[final];
        agrees = agrees && watch.verdicts(property).acceptance() == (holds(formula, seen, 0) ? 1 : 0);
      }
      if (const std::optional<Violation> violation = watch.violation(property))
        CHECK_NOTHROW(parse_formula(violation->obligation));
      CHECK_NOTHROW(watch.finder.pending(property));
    }
    REQUIRE(agrees);
  }
}

TEST_CASE("the episodes of a past formula are the steps at which it fails") {
  Random random(2);
  for (int round = 0; round < 300; ++round) {
    const Formula past = random_formula(random, 3, false);
    if (!has_operator(past, is_past)) continue;
    INFO(to_ltlf(past));
    const Property property(unary(Kind::always, past), {.tick = 1s});
    const Steps steps = random_steps(random, 30);
    Watch watch;
    for (std::size_t i = 0; i < steps.size(); ++i)
      REQUIRE(advance(watch, property, steps[i]).alarm == !holds(past, steps, i));
  }
}

TEST_CASE("uncertain timed readings get the probability that all their possible values sum to") {
  Random random(3);
  for (int round = 0; round < 60; ++round) {
    const Formula formula = random_formula(random, 3, true);
    INFO(to_ltlf(formula));
    const Property property(formula, {.tick = 1s});
    Steps steps = random_steps(random, 4);
    std::vector<std::array<double, 2>> chances;
    Watch watch;
    for (const Step& step : steps)
      advance(watch, property, step.time, chances.emplace_back(std::array{random.uniform(), random.uniform()}));
    double accepted = 0;
    for (unsigned bits = 0; bits < 256; ++bits) {
      double weight = 1;
      for (std::size_t i = 0; i < 8; ++i)
        weight *= (bits >> i & 1) != 0 ? chances[i / 2][i % 2] : 1 - chances[i / 2][i % 2];
      for (std::size_t i = 0; i < 4; ++i) steps[i].atoms = bits >> 2 * i & 3;
      accepted += holds(formula, steps, 0) ? weight : 0;
    }
    CHECK(watch.verdicts(property).acceptance() == doctest::Approx(accepted));
  }
}

TEST_CASE("past operators' letters are still atoms wherever no operator could stand") {
  CHECK(to_ltlf(parse_formula("G(Y -> F S) & H U O & once")) == R"(G(Y -> F "S") & H U O & once)");
  CHECK(parse_formula("previously a & once[0..2] b & historically(a) & (a since b)") ==
        parse_formula("Y a & O[0..2] b & H a & (a S b)"));
  CHECK(parse_formula("F[1..1.5 minutes] a") == parse_formula("F[60s..90000ms] a"));
  CHECK_REFUSED(compile(parse_formula("G O F a")), "looks only back");
  CHECK_REFUSED(parse_formula("F[0..2parsecs] a"), "ms, s, min, h or d");
  CHECK_REFUSED(parse_formula("F[1s..2] a"), "ms, s, min, h or d");
  CHECK_REFUSED(compile(parse_formula("F[0..3s] a"), {.tick = 2s}), "no whole number of ticks");
  CHECK_REFUSED(compile(parse_formula("F[0..30d] a"), {.tick = 1s}), "give a longer --tick");
}

}  // namespace
}  // namespace interlock
