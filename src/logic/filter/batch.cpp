#include "logic/filter/batch.h"

#include <cmath>

#include "base/parallel.h"
#include "logic/filter/backward.h"
#include "logic/filter/gradient.h"

namespace interlock {
namespace {

constexpr std::size_t kAbreast = 16;

// A number for each of several sequences, which so share one pass.
struct alignas(64) Abreast {
  using Vector = double __attribute__((vector_size(4 * sizeof(double))));

  Abreast() = default;
  explicit Abreast(double value) { parts.fill(Vector{} + value); }

  double get(std::size_t lane) const { return parts[lane / 4][lane % 4]; }
  void set(std::size_t lane, double value) { parts[lane / 4][lane % 4] = value; }

  static Abreast each(const Abreast& a, const Abreast& b, const auto& assign) {
    Abreast result;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < kAbreast / 4; ++i) assign(result.parts[i], a.parts[i], b.parts[i]);
    return result;
  }

  friend Abreast operator+(const Abreast& a, const Abreast& b) {
    return each(a, b, [](auto& to, auto& x, auto& y) { to = x + y; });
  }
  friend Abreast operator-(const Abreast& a, const Abreast& b) {
    return each(a, b, [](auto& to, auto& x, auto& y) { to = x - y; });
  }
  friend Abreast operator*(const Abreast& a, const Abreast& b) {
    return each(a, b, [](auto& to, auto& x, auto& y) { to = x * y; });
  }
  friend Abreast operator/(const Abreast& a, const Abreast& b) {
    return each(a, b, [](auto& to, auto& x, auto& y) { to = x / y; });
  }

  std::array<Vector, kAbreast / 4> parts{};
};

// Past the end of a sequence, and where there is none, the values are `padding`.
Matrix<Abreast> side_by_side(const Matrix<double>& values, std::span<const Rows> group, double padding) {
  Matrix<Abreast> result(std::ranges::max(group, {}, &Rows::size).size(), values.columns(), Abreast(padding));
  for (std::size_t lane = 0; lane < group.size(); ++lane) {
    const auto own =
        values.values().subspan(group[lane].first * values.columns(), group[lane].size() * values.columns());
    for (std::size_t i = 0; i < own.size(); ++i) result.values()[i].set(lane, own[i]);
  }
  return result;
}

// Each variable's weights are made to sum to 1.
void normalise(const Automaton& automaton, Matrix<Abreast>& weights) {
  for (std::span<Abreast> rest = weights.values(); !rest.empty();) {
    for (const Variable& variable : automaton.variables()) {
      const std::span<Abreast> own = rest.first(variable.values.size());
      const Abreast total = std::accumulate(own.begin(), own.end(), Abreast());
      for (std::size_t lane = 0; lane < kAbreast; ++lane) {
        if (!(total.get(lane) > 0 && std::isfinite(total.get(lane))))
          throw std::invalid_argument("a variable's weights must have a finite sum above 0");
      }
      for (Abreast& weight : own) weight = weight / total;
      rest = rest.subspan(own.size());
    }
  }
}

// The distributions, or with `slopes` the gradient.
void run_group(const Filter& filter, Matrix<Abreast>& values, const Matrix<Abreast>* slopes) {
  const Pass& pass = filter.transitions().pass;
  const std::size_t states = filter.automaton().states();
  Matrix<Abreast> after(values.rows(), states);
  std::vector<Abreast> cells(pass.cells());
  std::vector<Abreast> first(states);
  first[Automaton::kInitial] = Abreast(1);
  for (std::size_t step = 0; step < values.rows(); ++step) {
    std::ranges::copy(
        pass.forward<SumProduct<Abreast>>(values.row(step), step == 0 ? first : after.row(step - 1), cells),
        after.row(step).begin());
  }
  if (slopes == nullptr) {
    values = std::move(after);
  } else {
    values = pass_back<Abreast>(filter.transitions(), std::vector(states, Abreast(1)), values, after, *slopes,
                                Automaton::kInitial);
  }
}

[[gnu::target("avx2"), gnu::flatten]] void run_group_in_avx2(const Filter& filter, Matrix<Abreast>& values,
                                                             const Matrix<Abreast>* slopes) {
  run_group(filter, values, slopes);
}

// Without a prior no mass ever grows, so what a double loses could never show in a double.
void run_abreast(const Filter& filter, const Matrix<double>& weights, std::span<const Rows> sequences,
                 const Matrix<double>* slopes, Matrix<double>& result) {
  if (std::ranges::any_of(weights.values(), [](double weight) { return weight < 0; }))
    throw std::invalid_argument("a weight is negative");
  std::vector<Rows> sorted(sequences.begin(), sequences.end());
  std::ranges::sort(sorted, std::greater(), &Rows::size);
  parallel_for(divide_up(std::ssize(sorted), kAbreast), [&](std::size_t index) {
    const auto group =
        std::span(sorted).subspan(index * kAbreast, std::min(kAbreast, sorted.size() - index * kAbreast));
    Matrix<Abreast> values = side_by_side(weights, group, 1);
    normalise(filter.automaton(), values);
    const Matrix<Abreast> own_slopes = slopes != nullptr ? side_by_side(*slopes, group, 0) : Matrix<Abreast>();
    (__builtin_cpu_supports("avx2") ? run_group_in_avx2 : run_group)(filter, values,
                                                                     slopes != nullptr ? &own_slopes : nullptr);
    for (std::size_t lane = 0; lane < group.size(); ++lane) {
      const auto own =
          result.values().subspan(group[lane].first * result.columns(), group[lane].size() * result.columns());
      for (std::size_t i = 0; i < own.size(); ++i) own[i] = values.values()[i].get(lane);
    }
  });
}

Matrix<double> run(const Filter& filter, const Matrix<double>& weights, std::span<const Rows> sequences,
                   const Matrix<double>* slopes) {
  const std::size_t states = filter.automaton().states();
  if (weights.columns() != filter.transitions().pass.weights() ||
      (slopes != nullptr && (slopes->rows() != weights.rows() || slopes->columns() != states))) {
    throw std::invalid_argument("the weights or the slopes do not fit the automaton");
  }
  Matrix<double> result(weights.rows(), slopes != nullptr ? weights.columns() : states);
  // The pass takes every state at every step. In a large automaton, following those that have mass is quicker.
  constexpr std::size_t kMostStates = 256;
  if (filter.transitions().arrivals.size() == states && (slopes != nullptr || states <= kMostStates)) {
    run_abreast(filter, weights, sequences, slopes, result);
    return result;
  }
  parallel_for(std::ssize(sequences), [&](std::int64_t index) {
    const Rows rows = sequences[index];
    const std::vector<Evidence> steps = evidence_of(filter.automaton(), weights, rows);
    Matrix<Wide> own(slopes != nullptr ? rows.size() : 0, states);
    for (std::size_t i = 0; i < own.values().size(); ++i)
      own.values()[i] = Wide(slopes->values()[rows.first * states + i]);
    own = slopes != nullptr ? gradient(filter, steps, own) : distributions(filter, steps);
    std::ranges::transform(own.values(), result.row(rows.first).begin(), &Wide::to_double);
  });
  return result;
}

}  // namespace

std::vector<Evidence> evidence_of(const Automaton& automaton, const Matrix<double>& weights, Rows rows) {
  std::vector<Evidence> steps(rows.size(), Evidence(automaton.variables()));
  for (std::size_t step = 0; step < steps.size(); ++step) {
    std::span<const double> rest = weights.row(rows.first + step);
    for (std::size_t i = 0; i < automaton.variables().size(); ++i) {
      const std::size_t size = automaton.variables()[i].values.size();
      steps[step].set_distribution(i, rest.first(size));
      rest = rest.subspan(size);
    }
  }
  return steps;
}

Matrix<double> filtered(const Filter& filter, const Matrix<double>& weights, std::span<const Rows> sequences) {
  return run(filter, weights, sequences, nullptr);
}

Matrix<double> filtered_back(const Filter& filter, const Matrix<double>& weights, std::span<const Rows> sequences,
                             const Matrix<double>& slopes) {
  return run(filter, weights, sequences, &slopes);
}

}  // namespace interlock
