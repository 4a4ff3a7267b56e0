#include "trace/recipes/likelihood.h"

#include <cmath>
#include <set>

#include "base/stopwatch.h"
#include "logic/filter/gradient.h"

namespace interlock {

Likelihood::Likelihood(const Knowledge& knowledge, const Classes& classes, const Sequences& annotated, double smoothing)
    : knowledge_(knowledge),
      sequences_(annotated),
      smoothing_(smoothing),
      marginals_(knowledge.truths),
      filter_(knowledge.automaton),
      offsets_(value_offsets(knowledge.automaton)) {
  const Sequences complete = completed(annotated, knowledge);
  for (const Sequences::Sequence& sequence : annotated.list) cut(sequence, complete);

  std::set<std::pair<std::int32_t, std::size_t>> labelled;
  std::vector<std::size_t> kept;
  for (std::size_t example = 0; example < rows_.size(); ++example) {
    const bool has_end = ends_[example].state != kUnknown || ends_[example].accepted != kUnknown;
    bool teaches = false;
    for (std::size_t row = rows_[example].first; row < rows_[example].end; ++row) {
      const bool has_logic =
          has_end || std::ranges::any_of(sequences_.predicates.row(row), [](auto truth) { return truth != kUnknown; });
      for (std::size_t i = 0; i < sequences_.stimuli.columns(); ++i) {
        std::int32_t& stimulus = sequences_.stimuli(row, i);
        if (stimulus == kUnknown) continue;
        const std::int32_t value = sequences_.values(row, i);
        if (value == kUnknown ? has_logic : labelled.emplace(stimulus, classes.of_value[i][value]).second) {
          teaches = true;
        } else {
          stimulus = kUnknown;
        }
      }
    }
    if (teaches) kept.push_back(example);
  }
  rows_ = select(rows_, kept);
  ends_ = select(ends_, kept);
}

bool Likelihood::is_unsure(std::size_t row) const {
  for (std::size_t i = 0; i < sequences_.stimuli.columns(); ++i) {
    if (sequences_.stimuli(row, i) != kUnknown && sequences_.values(row, i) == kUnknown) return true;
  }
  return false;
}

void Likelihood::cut(const Sequences::Sequence& sequence, const Sequences& complete) {
  State start = Automaton::kInitial;
  bool unsure = false;
  for (std::size_t first = sequence.rows.first, row = first; row < sequence.rows.end; ++row) {
    unsure = unsure || is_unsure(row);
    const std::int32_t state = complete.states[row];
    if (state == kUnknown && row + 1 < sequence.rows.end) continue;
    // A state that was not annotated follows from annotations that have their own loss.
    const Ends ends{start, sequences_.states[row], state == kUnknown ? sequence.accepted : kUnknown};
    if (unsure && (ends.state != kUnknown || ends.accepted != kUnknown)) {
      rows_.push_back({first, row + 1});
      ends_.push_back(ends);
    } else {
      for (; first <= row; ++first) rows_.push_back({first, first + 1});
      ends_.resize(rows_.size());
    }
    first = row + 1;
    start = state;
    unsure = false;
  }
}

double Likelihood::operator()(std::span<const std::size_t> examples, const Batch& batch, Matrix<double> readings,
                              Matrix<double>* slopes) const {
  // An annotated value has its own loss, and is certain for the logic, whose slopes in it are then not wanted.
  double loss = 0;
  std::vector<std::pair<std::span<double>, std::vector<double>>> settled;
  for (std::size_t row = 0; row < readings.rows(); ++row) {
    for (std::size_t i = 0; i + 1 < offsets_.size(); ++i) {
      const std::int32_t value = sequences_.values(batch.rows()[row], i);
      if (value == kUnknown) continue;
      const std::span own = readings.row(row).subspan(offsets_[i], offsets_[i + 1] - offsets_[i]);
      if (sequences_.stimuli(batch.rows()[row], i) != kUnknown) {
        std::vector<double> targets(own.size(), smoothing_ / static_cast<double>(own.size()));
        targets[value] += 1 - smoothing_;
        for (std::size_t at = 0; at < own.size(); ++at) {
          if (targets[at] > 0) loss -= targets[at] * std::log(own[at]);
          targets[at] /= -own[at];
        }
        if (slopes != nullptr) settled.emplace_back(slopes->row(row).subspan(offsets_[i]), std::move(targets));
      }
      std::ranges::fill(own, 0);
      own[value] = 1;
    }
  }

  const Stopwatch watch;
  for (std::size_t row = 0; row < readings.rows(); ++row) {
    if (!is_unsure(batch.rows()[row])) continue;
    loss += predicates_loss(batch.rows()[row], readings.row(row),
                            slopes != nullptr ? slopes->row(row) : std::span<double>());
  }
  for (std::size_t i = 0; i < examples.size(); ++i) {
    const Ends& ends = ends_[examples[i]];
    if (ends.state != kUnknown || ends.accepted != kUnknown)
      loss += filter_loss(ends, readings, batch.parts()[i], slopes);
  }
  logic_seconds_ += watch.seconds();
  for (const auto& [place, own] : settled) std::ranges::copy(own, place.begin());
  return loss;
}

double Likelihood::predicates_loss(std::size_t row, std::span<const double> readings, std::span<double> slopes) const {
  constexpr double kLeast = 1e-12;  // Of a probability: below it, a difference of two is mere rounding.
  const std::span<const std::int32_t> truths = sequences_.predicates.row(row);
  if (std::ranges::count(truths, kUnknown) == std::ssize(truths)) return 0;
  std::vector<double> chances = marginals_(readings);
  double loss = 0;
  for (std::size_t i = 0; i < truths.size(); ++i) {
    const double right = std::max(truths[i] == 1 ? chances[i] : 1 - chances[i], kLeast);
    if (truths[i] != kUnknown) loss -= std::log(right);
    chances[i] = truths[i] == kUnknown ? 0 : (truths[i] == 1 ? -1 : 1) / right;
  }
  if (!slopes.empty()) std::ranges::transform(slopes, marginals_.back(readings, chances), slopes.begin(), std::plus());
  return loss;
}

double Likelihood::filter_loss(const Ends& ends, const Matrix<double>& readings, Rows part,
                               Matrix<double>* slopes) const {
  const Automaton& automaton = knowledge_.automaton;
  const std::vector<Evidence> steps = evidence_of(automaton, readings, part);
  Matrix<Wide> masses = distributions(filter_, steps, ends.start);
  const auto fits = [&](State state) {
    return ends.state != kUnknown ? state == static_cast<State>(ends.state)
                                  : automaton.accepting(state) == (ends.accepted == 1);
  };
  Wide chance;
  for (State state = 0; state < automaton.states(); ++state) {
    if (fits(state)) chance += masses(steps.size() - 1, state);
  }
  if (slopes != nullptr) {
    std::ranges::fill(masses.values(), Wide());
    for (State state = 0; state < automaton.states(); ++state) {
      if (fits(state)) masses(steps.size() - 1, state) = Wide(-1) / chance;
    }
    const Matrix<Wide> own = gradient(filter_, steps, masses, ends.start);
    const auto target = slopes->row(part.first).begin();
    std::transform(own.values().begin(), own.values().end(), target, target,
                   [](Wide slope, double sum) { return sum + slope.to_double(); });
  }
  return -chance.log();
}

}  // namespace interlock
