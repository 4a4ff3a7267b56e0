#pragma once

#include <algorithm>
#include <numeric>

#include "base/matrix.h"
#include "logic/filter/transitions.h"

namespace interlock {

// The filter's backward pass in any number type. `weights` is [steps, weights], and so is the result. `after` has the
// distribution after each step and `slopes` a loss's slope in that, both as [steps, states]. `priors` is by terminal.
template <class T>
Matrix<T> pass_back(const Transitions& transitions, std::span<const T> priors, const Matrix<T>& weights,
                    const Matrix<T>& after, const Matrix<T>& slopes, State start) {
  const auto& [diagram, arrivals, pass] = transitions;
  std::vector<T> first(after.columns());
  first[start] = T(1);
  Matrix<T> result(weights.rows(), pass.weights());
  std::vector<T> cells(pass.cells());
  std::vector<T> adjoints(pass.cells());
  std::vector<T> by_terminal(arrivals.size());
  std::vector<T> by_state(after.columns());  // The loss's slope in the distribution after the step.
  for (std::size_t step = weights.rows(); step-- > 0;) {
    std::ranges::transform(by_state, slopes.row(step), by_state.begin(), std::plus());
    const auto masses = pass.forward<SumProduct<T>>(weights.row(step), step == 0 ? first : after.row(step - 1), cells);

    // Back through after = arrived / total, and then through the pass.
    const T total = std::inner_product(masses.begin(), masses.end(), priors.begin(), T());
    const T mean = std::inner_product(by_state.begin(), by_state.end(), after.row(step).begin(), T());
    for (std::size_t i = 0; i < arrivals.size(); ++i)
      by_terminal[i] = (by_state[arrivals[i].state] - mean) * priors[i] / total;
    const auto back = pass.backward<SumProduct<T>>(cells, by_terminal, adjoints);
    std::ranges::copy(back.weights, result.row(step).begin());
    std::ranges::copy(back.roots, by_state.begin());
  }
  return result;
}

}  // namespace interlock
