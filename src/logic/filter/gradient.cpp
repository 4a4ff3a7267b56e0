#include "logic/filter/gradient.h"

#include <algorithm>
#include <stdexcept>

#include "logic/filter/backward.h"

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
  const Transitions& transitions = filter.transitions();
  Matrix<Wide> weights(0, transitions.pass.weights());
  for (const Evidence& step : steps) weights.append(std::vector<Wide>(step.weights().begin(), step.weights().end()));
  std::vector<Wide> priors(transitions.arrivals.size());
  std::ranges::transform(transitions.arrivals, priors.begin(), &Transitions::Arrival::weight);
  return pass_back<Wide>(transitions, priors, weights, distributions(filter, steps, start), slopes, start);
}

}  // namespace interlock
