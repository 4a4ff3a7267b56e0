#include "trace/evaluate/details.h"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "logic/automata/outline.h"
#include "logic/syntax/temporal.h"
#include "monitor/joint_states.h"
#include "monitor/timeline.h"
#include "neural/media/images.h"
#include "neural/media/previews.h"

namespace interlock {
namespace {

// Missed violations, false alarms, other rejections and other acceptances, taken in turn and surest first.
std::vector<std::size_t> telling_sequences(const std::vector<TraceEvaluation::Answer>& answers) {
  constexpr std::size_t kEach = 10;
  std::array<std::vector<std::size_t>, 4> kinds;
  for (std::size_t i = 0; i < answers.size(); ++i) {
    const bool accepts = answers[i].probability >= 0.5;
    const bool wrong = answers[i].accepted == (accepts ? 0 : 1);
    kinds[wrong ? (accepts ? 0 : 1) : (accepts ? 3 : 2)].push_back(i);
  }
  for (std::vector<std::size_t>& kind : kinds)
    std::ranges::stable_sort(kind, std::greater(),
                             [&](std::size_t i) { return std::abs(answers[i].probability - 0.5); });
  std::vector<std::size_t> chosen;
  for (std::size_t turn = 0; turn < kEach; ++turn) {
    for (const std::vector<std::size_t>& kind : kinds) {
      if (turn < kind.size()) chosen.push_back(kind[turn]);
    }
  }
  return chosen;
}

// What a variable showed at a row, and what the model made of it.
Json stimulus_json(const TraceEvaluation& evaluation, const Automaton& automaton, std::size_t row,
                   std::size_t variable) {
  constexpr int kSide = 48;
  constexpr std::size_t kParts = 24;
  const Sequences& sequences = evaluation.sequences;
  const std::vector<std::string>& values = automaton.variables()[variable].values;
  const auto weights = evaluation.readings.row(row).subspan(value_offsets(automaton)[variable], values.size());
  const auto best = std::ranges::max_element(weights);
  Json json{{"text", values[best - weights.begin()]}, {"probability", *best}};
  if (const std::int32_t truth = sequences.values(row, variable); truth != kUnknown) json["truth"] = values[truth];
  if (sequences.stimuli(row, variable) == kUnknown)
    return sequences.readings(row, variable) == kUnknown ? Json() : json;
  const Path& file = sequences.files[sequences.stimuli(row, variable)];
  is_image(file) ? json["png"] = image_preview(file, kSide) : json["peaks"] = sound_preview(file, kParts);
  return json;
}

Json timeline_json(Timeline view, Rows rows, const TraceEvaluation& evaluation, const Knowledge& knowledge,
                   const std::vector<State>& plain_of) {
  constexpr std::size_t kMostVariables = 12;
  const Beliefs& beliefs = evaluation.beliefs;
  for (const GroundPredicate& predicate : knowledge.predicates) view.name_predicate(predicate.name);
  for (std::size_t step = 0; step < rows.size(); ++step) {
    if (!view.covers(step)) continue;
    for (std::size_t i = 0; i < knowledge.predicates.size(); ++i)
      view.add_predicate(step, i, beliefs.predicates(rows.first + step, i));
    for (State state = 0; state < plain_of.size(); ++state) {
      if (const double mass = beliefs.states(rows.first + step, state); mass > 0)
        view.add_state(step, plain_of[state], mass);
    }
  }
  Json json = view.json(knowledge.over_atoms);
  const std::size_t first = json["first"], end = json["end"];
  if (end - first > Timeline::kCloseUp) return json;
  std::vector<std::size_t> variables(knowledge.declarations.size());
  std::iota(variables.begin(), variables.end(), 0);
  std::ranges::sort(variables, {}, [&](std::size_t i) { return knowledge.declarations[i]; });
  for (const std::size_t i : variables) {
    Json& row = json["readings"].emplace_back(
        Json{{"name", knowledge.automaton.variables()[i].name}, {"cells", Json::array()}});
    for (std::size_t step = first; step < end && json["readings"].size() <= kMostVariables; ++step)
      row["cells"].push_back(stimulus_json(evaluation, knowledge.automaton, rows.first + step, i));
  }
  return json;
}

}  // namespace

Json evaluation_details(const TraceEvaluation& evaluation, const TraceModel& model) {
  constexpr std::size_t kDrawn = 4;
  const Knowledge& knowledge = model.knowledge;
  Json json = evaluation_json(evaluation);
  json["formula"] = model.spec.formula.text;
  json["automaton"] = outline_json(knowledge.over_atoms);
  json["joint_states"] = knowledge.automaton.states();
  json["bins"] = {{"ic", bins_json(evaluation.of_stimuli)}, {"sc", bins_json(evaluation.of_sequences)}};
  json["totals"] = {
      {"sequences", evaluation.answers.size()},
      {"rejected", std::ranges::count_if(evaluation.answers, [](const auto& one) { return one.probability < 0.5; })}};
  json["predicates"] = Json::array();
  for (const Spec::Predicate& own : model.spec.predicates) {
    if (own.expression)
      json["predicates"].push_back(
          fmt::format("{}({}): {}", own.name, fmt::join(own.parameters, ", "), own.expression->text));
  }

  const std::vector<State> plain_of = plain_states(knowledge, joint_states(knowledge, knowledge.over_atoms));
  Json chosen = Json::array();
  for (const std::size_t i : telling_sequences(evaluation.answers)) {
    const Rows rows = evaluation.sequences.list[i].rows;
    Json& own = chosen.emplace_back(json["sequences"][i]);
    own["steps"] = rows.size();
    if (chosen.size() > kDrawn) continue;
    for (Timeline& view : timelines_of(rows.size(), evaluation.answers[i].violated_at.value_or(rows.size() - 1)))
      own["timelines"].push_back(timeline_json(std::move(view), rows, evaluation, knowledge, plain_of));
  }
  json["sequences"] = std::move(chosen);
  return json;
}

}  // namespace interlock
