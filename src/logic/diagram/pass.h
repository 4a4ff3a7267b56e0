#pragma once

#include <algorithm>
#include <cassert>
#include <span>
#include <vector>

#include "base/random.h"
#include "logic/diagram/diagram.h"

namespace interlock {

// Semirings. A number type T needs T(0), T(1), + and *, and < for a maximum.
template <class T>
struct SumProduct {
  using Value = T;
  static T zero() { return T(0); }
  static T one() { return T(1); }
  static T plus(const T& a, const T& b) { return a + b; }
  static T times(const T& a, const T& b) { return a * b; }
};

template <class T>
struct MaxProduct : SumProduct<T> {
  static T plus(const T& a, const T& b) { return a < b ? b : a; }
};

// The weighted pass over a diagram. Given a mass for each root and a weight for each value of each variable,
//
//   mass(terminal) = sum over roots r, and assignments x that lead from r to it, of mass(r) * product of weight(i, x_i)
//
// where the product is over all variables, skipped or not. Weights need not sum to 1: with all at 1 it counts.
//
// It is laid out once as a list of cells, each a sum of products of two earlier ones, and never subtracts or divides.
// The caller owns the cells, so a Pass is const, and running it allocates nothing.
class Pass {
 public:
  // The diagram's terminals must be at least 0 and below `terminals`. It need not outlive the pass.
  Pass(const Diagram& diagram, std::size_t terminals);

  // Weights lie in one array, variable after variable: that of a value is at `offset(variable) + value`.
  std::size_t offset(std::size_t variable) const { return offsets_[variable]; }
  std::size_t weights() const { return offsets_.back(); }
  // The length of the scratch arrays below.
  std::size_t cells() const { return first_sum() + ends_.size(); }

  // The mass of each terminal, as a part of `cells`.
  template <class Semiring, class T = typename Semiring::Value>
  std::span<const T> forward(std::span<const typename Semiring::Value> weights,
                             std::span<const typename Semiring::Value> roots,
                             std::span<typename Semiring::Value> cells) const {
    assert(weights.size() == this->weights() && roots.size() == roots_ && cells.size() == this->cells());
    T* out = std::ranges::copy(roots, std::ranges::copy(weights, cells.data()).out).out;
    *out++ = Semiring::one();
    const auto product = [in = cells.data()](Term term) { return Semiring::times(in[term.a], in[term.b]); };
    const Term* term = terms_.data();
    for (const auto [terms, plain, sums] : runs_) {
      const T* const in = cells.data();
      T* const last = out + sums;
      if (plain) {
        for (; out != last; term += 2) *out++ = Semiring::plus(in[term[0].a], in[term[1].a]);
      } else if (terms == 1) {
        for (; out != last; ++term) *out++ = product(*term);
      } else {
        for (; out != last; term += terms) *out++ = sum_of<Semiring>({term, terms}, product);
      }
    }
    return cells.last(terminals_);
  }

  template <class T>
  struct Gradient {
    std::span<const T> weights;
    std::span<const T> roots;  // Also each root's own weighted sum of the `terminals` given.
  };

  // The gradient of the sum of `terminals[t] * mass(t)`, as parts of `adjoints`. `cells` are as `forward` left them.
  template <class Semiring, class T = typename Semiring::Value>
  Gradient<T> backward(std::span<const typename Semiring::Value> cells,
                       std::span<const typename Semiring::Value> terminals,
                       std::span<typename Semiring::Value> adjoints) const {
    assert(terminals.size() == terminals_ && adjoints.size() == cells.size());
    std::ranges::fill(adjoints, Semiring::zero());
    std::ranges::copy(terminals, adjoints.last(terminals_).begin());
    for (std::size_t cell = cells.size(); cell-- > first_sum();) {
      const T adjoint = adjoints[cell];
      for (const auto [a, b] : terms_of(cell)) {
        adjoints[a] = Semiring::plus(adjoints[a], Semiring::times(adjoint, cells[b]));
        adjoints[b] = Semiring::plus(adjoints[b], Semiring::times(adjoint, cells[a]));
      }
    }
    return {adjoints.first(weights()), adjoints.subspan(weights(), roots_)};
  }

  // After `forward` in a semiring whose sum is a maximum: writes the assignment that gave the terminal its mass, which
  // must not be zero, and returns the root that it starts from.
  template <class Semiring>
  std::size_t best(std::span<const typename Semiring::Value> cells, std::size_t terminal,
                   std::span<std::uint32_t> values) const {
    const auto product = [&](const Term& term) { return Semiring::times(cells[term.a], cells[term.b]); };
    return explain(terminal, values, [&](std::size_t cell) {
      return *std::ranges::max_element(terms_of(cell), [&](Term x, Term y) { return product(x) < product(y); });
    });
  }

  // After `forward` in SumProduct<double>: the same for an assignment and a root drawn in proportion to their share of
  // the terminal's mass. With all weights at 1 and mass on one root, it is uniform.
  std::size_t sample(std::span<const double> cells, std::size_t terminal, Random& random,
                     std::span<std::uint32_t> values) const;

 private:
  class Layout;
  struct Term {
    std::uint32_t a;
    std::uint32_t b;
  };
  // Neighbouring sums of one shape, which a loop without a branch works out.
  struct Run {
    std::uint32_t terms;  // Of each.
    bool plain;           // Two terms, whose second factors are both the number one.
    std::uint32_t sums;
  };

  // With several running sums, so that one addition need not wait for the one before it.
  template <class Semiring, class T = typename Semiring::Value>
  static T sum_of(std::span<const Term> terms, auto&& product) {
    T first = Semiring::zero();
    T second = first;
    T third = first;
    T fourth = first;
    for (; terms.size() >= 4; terms = terms.subspan(4)) {
      first = Semiring::plus(first, product(terms[0]));
      second = Semiring::plus(second, product(terms[1]));
      third = Semiring::plus(third, product(terms[2]));
      fourth = Semiring::plus(fourth, product(terms[3]));
    }
    for (const Term term : terms) first = Semiring::plus(first, product(term));
    return Semiring::plus(Semiring::plus(first, second), Semiring::plus(third, fourth));
  }

  // Cells are the weights, the roots' masses, the number one, and then sums, of which the terminals are the last.
  std::size_t first_sum() const { return weights() + roots_ + 1; }

  std::span<const Term> terms_of(std::size_t cell) const {
    const std::size_t sum = cell - first_sum();
    return {terms_.data() + (sum == 0 ? 0 : ends_[sum - 1]), terms_.data() + ends_[sum]};
  }

  // Follows one term of each sum, as `choose(cell)` says, back to one weight of each variable and one root.
  std::size_t explain(std::size_t terminal, std::span<std::uint32_t> values, auto&& choose) const {
    std::size_t root = 0;
    const auto follow = [&](const auto& self, std::size_t cell) -> void {
      while (cell >= first_sum()) {
        const Term term = choose(cell);
        self(self, term.b);
        cell = term.a;
      }
      if (cell < weights()) {
        const std::size_t variable = std::ranges::upper_bound(offsets_, cell) - offsets_.begin() - 1;
        values[variable] = static_cast<std::uint32_t>(cell - offsets_[variable]);
      } else if (cell < weights() + roots_) {
        root = cell - weights();
      }
    };
    follow(follow, cells() - terminals_ + terminal);
    return root;
  }

  std::vector<std::size_t> offsets_{0};
  std::size_t roots_;
  std::size_t terminals_;
  std::vector<Term> terms_;
  std::vector<std::uint32_t> ends_;  // Of each sum's terms.
  std::vector<Run> runs_;
};

}  // namespace interlock
