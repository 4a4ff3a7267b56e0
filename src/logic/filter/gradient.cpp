#include "logic/filter/gradient.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace interlock {

Matrix<Wide> distributions(const Filter& filter, std::span<const Evidence> steps, State start) {
  Matrix<Wide> masses(steps.size(), filter.automaton().states());
  Belief belief(start);
  for (std::size_t step = 0; step < steps.size(); ++step) {
    filter.advance(belief, steps[step]);
    for (const auto& [state, mass] : belief.shares()) masses(step, state) = mass;
  }
  return masses;
}

Matrix<Wide> gradient(const Filter& filter, std::span<const Evidence> steps, const Matrix<Wide>& slopes, State start) {
  const std::size_t states = filter.automaton().states();
  if (slopes.rows() != steps.size() || slopes.columns() != states) {
    throw std::invalid_argument("the slopes must be [steps, states]");
  }
  const auto& [diagram, arrivals, pass] = filter.transitions();
  const Matrix<Wide> after = distributions(filter, steps, start);
  std::vector<Wide> first(states);
  first[start] = Wide(1);

  Matrix<Wide> result(steps.size(), pass.weights());
  std::vector<Wide> cells(pass.cells());
  std::vector<Wide> adjoints(pass.cells());
  std::vector<Wide> by_terminal(arrivals.size());
  std::vector<Wide> by_state(states);  // The loss's slope in the distribution after the step.
  for (std::size_t step = steps.size(); step-- > 0;) {
    std::ranges::transform(by_state, slopes.row(step), by_state.begin(), std::plus());
    const std::vector<Wide> weights(steps[step].weights().begin(), steps[step].weights().end());
    const auto masses = pass.forward<SumProduct<Wide>>(weights, step == 0 ? first : after.row(step - 1), cells);

    // Back through after = arrived / total, and then through the pass.
    Wide total;
    for (std::size_t i = 0; i < arrivals.size(); ++i) total += masses[i] * arrivals[i].weight;
    const Wide mean = std::inner_product(by_state.begin(), by_state.end(), after.row(step).begin(), Wide());
    std::ranges::transform(arrivals, by_terminal.begin(), [&](const Transitions::Arrival& arrival) {
      return (by_state[arrival.state] - mean) * arrival.weight / total;
    });
    const auto back = pass.backward<SumProduct<Wide>>(cells, by_terminal, adjoints);
    std::ranges::copy(back.weights, result.row(step).begin());
    std::ranges::copy(back.roots, by_state.begin());
  }
  return result;
}

}  // namespace interlock
