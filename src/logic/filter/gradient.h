#pragma once

#include <span>

#include "base/matrix.h"
#include "logic/filter/filter.h"

// The filter over a whole sequence, for learning. Numbers are Wide, since the slope of a loss such as -log P is
// beyond a double whenever P is.
namespace interlock {

// The distribution after each step, as [steps, states].
Matrix<Wide> distributions(const Filter& filter, std::span<const Evidence> steps, State start = Automaton::kInitial);

// The gradient of a loss with respect to each step's Evidence::weights, as [steps, weights], given its gradient
// `slopes` with respect to `distributions`. It is exact at weights of 0 too.
Matrix<Wide> gradient(const Filter& filter, std::span<const Evidence> steps, const Matrix<Wide>& slopes,
                      State start = Automaton::kInitial);

}  // namespace interlock
