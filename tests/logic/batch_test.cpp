#include "logic/filter/batch.h"

#include "logic/automata/compile.h"
#include "logic/filter/gradient.h"
#include "logic/syntax/temporal.h"
#include "support/support.h"

namespace interlock {
namespace {

TEST_CASE("a batch of sequences gives what each gives alone, with and without a prior") {
  const Automaton automaton = compile(parse_formula("G((q & X F r) -> ((p -> (!r U (s & !r))) U r))"));
  Random random(1);
  std::vector<Rows> sequences{{0, 1}};
  while (sequences.size() < 19)
    sequences.push_back({sequences.back().end, sequences.back().end + 1 + random.below(12)});
  Matrix<double> weights(sequences.back().end, 8);
  Matrix<double> slopes(weights.rows(), automaton.states());
  for (std::size_t i = 0; i < weights.values().size(); ++i) weights.values()[i] = i % 6 == 0 ? 0 : 3 * random.uniform();
  for (double& slope : slopes.values()) slope = random.uniform() - 0.5;

  const Prior::Count stay{0, automaton.next(0, std::vector<std::uint32_t>(4)), 1};
  for (const Filter& filter : {Filter(automaton), Filter(automaton, {.counts = {stay}})}) {
    const Matrix<double> states = filtered(filter, weights, sequences);
    const Matrix<double> back = filtered_back(filter, weights, sequences, slopes);
    for (const Rows rows : sequences) {
      const auto check = [&](const Matrix<double>& all, const Matrix<Wide>& alone) {
        for (std::size_t i = 0; i < alone.values().size(); ++i)
          CHECK(all.values()[rows.first * all.columns() + i] ==
                doctest::Approx(alone.values()[i].to_double()).epsilon(1e-10));
      };
      const std::vector<Evidence> steps = evidence_of(automaton, weights, rows);
      Matrix<Wide> own(rows.size(), slopes.columns());
      for (std::size_t i = 0; i < own.values().size(); ++i)
        own.values()[i] = Wide(slopes.values()[rows.first * own.columns() + i]);
      check(states, distributions(filter, steps));
      check(back, gradient(filter, steps, own));
    }
  }
  for (const double bad : {-1.0, 0.0, double{NAN}}) {
    weights(0, 1) = bad;
    CHECK_THROWS_AS(filtered(Filter(automaton), weights, sequences), std::invalid_argument);
  }
}

}  // namespace
}  // namespace interlock
