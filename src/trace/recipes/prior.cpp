#include "trace/recipes/prior.h"

#include <array>
#include <map>

#include "trace/readings.h"

namespace interlock {

Prior learn_prior(const Knowledge& knowledge, const Sequences& complete, const Matrix<double>& readings,
                  const Progress& progress) {
  constexpr double kFewest = 20;
  constexpr double kLeastShare = 0.1;
  constexpr double kDoubt = 0.1;
  const Automaton& automaton = knowledge.automaton;
  const std::vector<std::size_t> offsets = value_offsets(automaton);

  std::array<std::map<std::pair<State, State>, double>, 2> counts;  // Of violating and of accepted sequences.
  std::array<double, 2> sizes{};
  Assignment values(automaton.variables().size());
  for (const Sequences::Sequence& sequence : complete.list) {
    std::vector<std::pair<State, State>> steps;
    State state = Automaton::kInitial;
    for (std::size_t row = sequence.rows.first; row < sequence.rows.end; ++row) {
      bool is_read = true;
      for (std::size_t i = 0; i < values.size(); ++i) {
        const std::span own = readings.row(row).subspan(offsets[i], offsets[i + 1] - offsets[i]);
        const std::int32_t known = complete.values(row, i);
        values[i] = known != kUnknown ? known : std::ranges::max_element(own) - own.begin();
        is_read = is_read && (known != kUnknown || complete.stimuli(row, i) != kUnknown);
      }
      const State next = automaton.next(state, values);
      const State known = complete.states[row] == kUnknown ? next : complete.states[row];
      if (is_read && next == known) steps.emplace_back(state, next);
      state = known;
    }
    const bool accepted = sequence.accepted == kUnknown ? automaton.accepting(state) : sequence.accepted == 1;
    ++sizes[accepted];
    for (const auto& step : steps) ++counts[accepted][step];
  }

  const double total = sizes[0] + sizes[1];
  if (const double fewer = std::ranges::min(sizes); fewer < std::max(kFewest, kLeastShare * total)) {
    progress.note(fmt::format(
        "{} of the {} training sequences violate the property. A prior needs {} and a tenth of each kind, or it could "
        "hide a violation, so this model has a uniform one.",
        sizes[0], total, kFewest));
    return {};
  }
  Prior prior{.doubt = kDoubt};
  for (std::size_t kind = 0; kind < counts.size(); ++kind) {
    for (const auto& [step, count] : counts[kind])
      prior.counts.push_back({step.first, step.second, count / sizes[kind]});
  }
  return prior;
}

}  // namespace interlock
