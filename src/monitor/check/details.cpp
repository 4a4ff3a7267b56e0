#include "monitor/check/details.h"

#include <nlohmann/json.hpp>
#include <numeric>
#include <set>

#include "logic/automata/outline.h"
#include "logic/syntax/temporal.h"
#include "monitor/check/results_json.h"
#include "monitor/timeline.h"

namespace interlock {
namespace {

// An atom of the formula, as a function of one variable.
struct Atom {
  std::string name;
  std::size_t variable = 0;
  std::vector<Terminal> truth;

  double probability(const Evidence& evidence) const {
    return std::inner_product(truth.begin(), truth.end(), evidence.weights(variable).begin(), 0.0);
  }
};

std::vector<Atom> atoms_of(const Formula& formula, const Property& property) {
  std::vector<Atom> atoms;
  std::set<std::string> seen;
  std::map<std::pair<std::string, std::string>, std::size_t> places;  // Gauges and their comparisons are in this order.
  for_each_atom(formula, [&](const Formula& leaf) {
    if (!seen.insert(leaf.name).second) return;
    if (leaf.comparison) {
      const auto place = places.try_emplace({leaf.comparison->column, leaf.comparison->other}, places.size()).first;
      const Property::Measured& measured = property.gauges()[place->second];
      const std::size_t earlier = std::ranges::count(atoms, measured.variable, &Atom::variable);
      atoms.push_back({leaf.name, measured.variable, measured.gauge.truth(earlier)});
    }
    for (const Property::Input& input : property.inputs()) {
      if (input.variable && input.name == leaf.name) atoms.push_back({leaf.name, *input.variable, {0, 1}});
    }
  });
  return atoms;
}

struct Replay {
  const CheckedTrace& trace;
  std::vector<Timeline> views;
  Watch watch;
};

Replay start_replay(const CheckedTrace& trace, const Property& property, const std::vector<Atom>& atoms) {
  std::optional<std::uint64_t> focus;
  if (!trace.episodes.empty()) focus = trace.episodes.front().start;
  if (trace.violation) focus = trace.violation->step;
  Replay replay{trace, timelines_of(trace.steps, focus)};
  for (Timeline& view : replay.views) {
    for (const Property::Input& input : property.inputs()) {
      if (!input.variable) view.name_reading(input.name);
    }
    for (const Atom& own : atoms) view.name_predicate(own.name);
  }
  return replay;
}

void advance(Replay& replay, LogReader& log, const Property& property, const std::vector<Atom>& atoms) {
  const std::uint64_t step = replay.watch.steps();
  if (log.reads_times()) log.set(replay.watch.clock);
  replay.watch.advance(property, {}, log.evidence());
  for (Timeline& view : replay.views) {
    if (!view.covers(step)) continue;
    for (std::size_t i = 0, row = 0; i < property.inputs().size(); ++i) {
      if (property.inputs()[i].variable) continue;
      const std::optional<double> number = log.codebook().number(i);
      number ? view.add_number(step, row++, *number) : view.add_text(step, row++, trimmed(log.reading(i)));
    }
    for (std::size_t i = 0; i < atoms.size(); ++i) {
      if (!log.evidence().is_missing(atoms[i].variable))
        view.add_predicate(step, i, atoms[i].probability(log.evidence()));
    }
    for (const auto& [state, mass] : replay.watch.belief.shares()) view.add_state(step, state, mass.to_double());
  }
}

CheckedLog worst_of(const CheckedLog& log) {
  constexpr std::size_t kListed = 40;
  std::vector<std::size_t> order(log.traces.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    return std::pair(log.traces[i].verdicts.acceptance(), -std::ssize(log.traces[i].episodes));
  });
  order.resize(std::min(order.size(), kListed));
  return {log.property, select(log.traces, order), log.notes};
}

}  // namespace

Json check_details(const CheckedLog& log, const Formula& formula, const Path& path, const LogOptions& options) {
  constexpr std::size_t kDrawn = 5;
  const Property& property = log.property;
  const CheckedLog worst = worst_of(log);
  Json json{{"formula", to_ltlf(formula)},
            {"automaton", outline_json(property.automaton())},
            {"notes", log.notes},
            {"traces", std::move(check_json(worst)["traces"])}};
  if (property.tick().count() > 0) json["tick"] = to_string(property.tick());
  // A note starts with the log's path, and pages are passed on.
  for (Json& note : json["notes"]) {
    if (const std::string line = note; line.starts_with(path.string()))
      note = path.filename().string() + line.substr(path.string().size());
  }
  std::uint64_t steps = 0, missing = 0, episodes = 0;
  for (const CheckedTrace& trace : log.traces)
    steps += trace.steps, missing += trace.missing, episodes += trace.episodes.size();
  json["totals"] = {{"traces", log.traces.size()},
                    {"failing", std::ranges::count_if(log.traces, &CheckedTrace::fails)},
                    {"steps", steps},
                    {"missing", missing},
                    {"episodes", episodes}};
  if (!std::filesystem::is_regular_file(path)) return json;

  const std::vector<Atom> atoms = atoms_of(formula, property);
  std::vector<Replay> replays;
  for (const CheckedTrace& trace : std::span(worst.traces).first(std::min(kDrawn, worst.traces.size())))
    replays.push_back(start_replay(trace, property, atoms));
  for (LogReader reader(path, property, options); reader.next();) {
    for (Replay& replay : replays) {
      if (replay.trace.id == reader.trace() && replay.watch.steps() < replay.trace.steps)
        advance(replay, reader, property, atoms);
    }
  }
  for (std::size_t i = 0; i < replays.size(); ++i) {
    for (const Timeline& view : replays[i].views)
      json["traces"][i]["timelines"].push_back(view.json(property.automaton()));
  }
  return json;
}

}  // namespace interlock
