#include "trace/data/sequences.h"

#include <algorithm>

#include "base/names.h"
#include "data/reports/label_cells.h"
#include "logic/filter/filter.h"
#include "monitor/check/codebook.h"
#include "monitor/joint_states.h"
#include "trace/stages.h"

namespace interlock {
namespace {

void complete_predicates(Sequences& sequences, std::size_t row, const Knowledge& knowledge, const Marginals& marginals,
                         const Evidence& evidence) {
  const Diagram& truths = knowledge.truths;
  const std::vector<double> chances = evidence.is_certain() ? std::vector<double>() : marginals(evidence.weights());
  const std::vector<double> against = evidence.is_certain() ? chances : marginals(evidence.weights(), false);
  for (std::size_t i = 0; i < knowledge.predicates.size(); ++i) {
    if (!chances.empty() && chances[i] > 0 && against[i] > 0) continue;
    const bool holds = chances.empty() ? truths.evaluate(truths.roots()[i], evidence.values()) != 0 : chances[i] > 0;
    if (std::exchange(sequences.predicates(row, i), holds) == static_cast<std::int32_t>(!holds)) {
      throw InputError(sequences.where(row),
                       "p_{} is {}, which is {} for this row's values, but the row says otherwise", i,
                       knowledge.predicates[i].name, holds);
    }
  }
}

// Steps the automaton by a row's predicates, which settle the next state even where the values are not known.
class PredicateStep {
 public:
  explicit PredicateStep(const Knowledge& knowledge)
      : plain_(knowledge.over_atoms),
        atoms_(predicates_of(knowledge, plain_)),
        joint_of_(joint_states(knowledge, plain_)),
        plain_of_(plain_states(knowledge, joint_of_)) {}

  // Those states of `after` that the predicates lead to from `before`.
  Belief narrow(const Sequences& sequences, std::size_t row, const Belief& before, const Belief& after) const {
    Assignment truths;
    for (const std::size_t atom : atoms_) {
      if (sequences.predicates(row, atom) == kUnknown) return after;
      truths.push_back(sequences.predicates(row, atom));
    }
    std::vector<Share> shares;
    for (const auto& [state, mass] : before.shares()) {
      const std::optional<State> next = joint_of_[plain_.next(plain_of_[state], truths)];
      if (next && !after.mass(*next).is_zero()) shares.push_back({*next, mass});
    }
    if (shares.empty()) throw InputError(sequences.where(row), "no values can give this row's predicates");
    return Belief(std::move(shares));
  }

 private:
  const Automaton& plain_;
  std::vector<std::size_t> atoms_;
  std::vector<std::optional<State>> joint_of_;
  std::vector<State> plain_of_;
};

void complete_state(Sequences& sequences, std::size_t row, Belief& belief) {
  std::int32_t& state = sequences.states[row];
  if (state == kUnknown) {
    if (belief.shares().size() == 1) state = static_cast<std::int32_t>(belief.likeliest());
    return;
  }
  if (belief.mass(state).is_zero()) {
    throw InputError(sequences.where(row),
                     "under the spec, this row and those before it cannot lead to the state that it gives");
  }
  belief = Belief(state);
}

void complete_label(Sequences::Sequence& sequence, const Location& end, const Automaton& automaton,
                    const Belief& belief) {
  const auto accepting = std::ranges::count_if(belief.shares(), [&](Share s) { return automaton.accepting(s.state); });
  if (accepting > 0 && accepting < std::ssize(belief.shares())) return;
  if (std::exchange(sequence.accepted, accepting > 0) == static_cast<std::int32_t>(accepting == 0)) {
    throw InputError(end, "by its steps the sequence {} {} the formula, but `accepted` says otherwise",
                     excerpt(sequence.id), accepting > 0 ? "satisfies" : "violates");
  }
}

}  // namespace

Levels parse_levels(std::string_view text) {
  const std::vector<std::string> names = split_list(name_key(text), ",");
  std::size_t known = 0;
  const auto has = [&](const char* name) {
    const std::size_t count = std::ranges::count(names, name);
    known += count;
    return count > 0;
  };
  const Levels levels{has("ic"), has("cc"), has("nsp"), has("sc")};
  if (known == 0 || known < names.size()) {
    throw InputError("--annotations is {}; list some of ic, cc, nsp and sc, with commas between", excerpt(text));
  }
  return levels;
}

Sequences subset(const Sequences& sequences, std::span<const std::size_t> chosen) {
  Sequences part{.file = sequences.file, .perceived = sequences.perceived};
  std::vector<std::size_t> rows;
  for (const std::size_t index : chosen) {
    Rows& own = part.list.emplace_back(sequences.list[index]).rows;
    for (std::size_t row = own.first; row < own.end; ++row) rows.push_back(row);
    own = {rows.size() - own.size(), rows.size()};
  }
  part.lines = select(sequences.lines, rows);
  part.stimuli = sequences.stimuli.select(rows);
  part.readings = sequences.readings.select(rows);
  part.values = sequences.values.select(rows);
  part.predicates = sequences.predicates.select(rows);
  part.states = select(sequences.states, rows);

  std::vector<std::int32_t> places(sequences.files.size(), kUnknown);
  for (std::int32_t& stimulus : part.stimuli.values()) {
    if (stimulus == kUnknown) continue;
    if (places[stimulus] == kUnknown) {
      places[stimulus] = static_cast<std::int32_t>(part.files.size());
      part.files.push_back(sequences.files[stimulus]);
    }
    stimulus = places[stimulus];
  }
  return part;
}

bool has_annotations(const Sequences& sequences, const Sequences::Sequence& sequence) {
  const auto is_known = [](std::int32_t annotation) { return annotation != kUnknown; };
  for (std::size_t row = sequence.rows.first; row < sequence.rows.end; ++row) {
    if (is_known(sequences.states[row]) || std::ranges::any_of(sequences.predicates.row(row), is_known) ||
        !std::ranges::equal(sequences.values.row(row), sequences.readings.row(row)))
      return true;
  }
  return is_known(sequence.accepted);
}

bool has_annotations(const Sequences& sequences) {
  return std::ranges::any_of(sequences.list,
                             [&](const auto& sequence) { return has_annotations(sequences, sequence); });
}

Sequences completed(Sequences sequences, const Knowledge& knowledge) {
  const Filter filter(knowledge.automaton);
  const Marginals marginals(knowledge.truths);
  const PredicateStep by_predicates(knowledge);
  Evidence evidence(knowledge.automaton.variables());
  for (Sequences::Sequence& sequence : sequences.list) {
    Belief belief;
    for (std::size_t row = sequence.rows.first; row < sequence.rows.end; ++row) {
      for (std::size_t i = 0; i < evidence.variables(); ++i) {
        const std::int32_t value = sequences.values(row, i);
        value == kUnknown ? evidence.set_missing(i) : evidence.set_value(i, value);
      }
      complete_predicates(sequences, row, knowledge, marginals, evidence);
      const Belief before = belief;
      filter.advance(belief, evidence);
      belief = by_predicates.narrow(sequences, row, before, belief);
      complete_state(sequences, row, belief);
    }
    complete_label(sequence, sequences.where(sequence.rows.end - 1), knowledge.automaton, belief);
  }
  return sequences;
}

}  // namespace interlock
