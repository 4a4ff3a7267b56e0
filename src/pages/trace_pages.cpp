#include <fmt/ranges.h>

#include "pages/draw/charts.h"
#include "pages/parts/parts.h"
#include "pages/render.h"

namespace interlock {
namespace {

using namespace pages;

// A trace's steps, with equal ones joined.
Json example_view(const Json& steps) {
  constexpr std::size_t kRuns = 12;
  if (steps.is_null()) return nullptr;
  Json runs = Json::array();
  for (std::size_t i = 0, end = 0; i < steps.size() && runs.size() < kRuns; i = end) {
    while (end < steps.size() && steps[end] == steps[i]) ++end;
    runs.push_back({{"first", i},
                    {"last", end - 1},
                    {"atoms", fmt::to_string(fmt::join(steps[i].get<std::vector<std::string>>(), ", "))}});
  }
  return {{"steps", steps.size()}, {"shown", runs.back()["last"].get<std::size_t>() + 1}, {"runs", runs}};
}

Json checked_view(Json trace) {
  constexpr std::size_t kEpisodes = 8, kReadings = 8;
  TimelineMarks marks{.episodes = trace["episodes"]};
  if (const Json& violation = trace["violation"]; !violation.is_null()) {
    marks.step = violation["step"].get<std::uint64_t>();
    marks.words = violation["for_good"] ? "violated at" : "ends unfinished at";
  }
  trace["timelines"] = timelines_view(trace, marks);
  trace["episode_count"] = trace["episodes"].size();
  trace["episodes"] = first_of(trace["episodes"], kEpisodes);
  for (Json& episode : trace["episodes"]) {
    std::vector<std::string> readings;
    for (const auto& [name, value] : episode["readings"].items()) {
      const std::string text = value.is_number() ? fmt::format("{:g}", value.get<double>())
                               : value.is_null() ? "missing"
                                                 : value.get<std::string>();
      if (readings.size() < kReadings) readings.push_back(fmt::format("{} {}", name, text));
    }
    episode["readings"] = fmt::to_string(fmt::join(readings, ", "));
  }
  std::uint64_t unchecked = 0;
  for (const Json& steps : trace["unchecked"])
    unchecked += steps["end"].get<std::uint64_t>() - steps["start"].get<std::uint64_t>() + 1;
  trace["unchecked"] = unchecked;
  return trace;
}

Json stages_view(const Json& details, const std::vector<Curve>& stages) {
  Json rows = Json::array();
  for (const auto& [key, name] : stages) {
    if (details[key].is_null()) continue;
    const Estimate own{details[key], details["intervals"][key][0], details["intervals"][key][1]};
    rows.push_back({{"key", key},
                    {"accuracy", own.value},
                    {"low", own.low},
                    {"high", own.high},
                    {"random", details["random"][key]},
                    {"majority", details["majority"][key]},
                    {"drawing", interval_bar(own, details["majority"][key].get<double>())}});
  }
  return rows;
}

}  // namespace

std::string property_page(const Json& details, const PageSources& sources) {
  Json view = details;
  view["automaton"] = automaton_view(details["automaton"]);
  view["examples"] = Json::array();
  for (const char* kind : {"satisfying", "violating"}) {
    if (!details[kind].is_null()) view["examples"].emplace_back(example_view(details[kind]))["kind"] = kind;
    view.erase(kind);
  }
  return render("property.html", view, sources);
}

std::string log_page(const Json& details, const PageSources& sources) {
  Json view{{"formula", details["formula"]},
            {"totals", details["totals"]},
            {"notes", first_of(details["notes"], 10)},
            {"automaton", automaton_view(details["automaton"])}};
  if (details.contains("tick")) view["tick"] = details["tick"];
  for (const Json& trace : details["traces"]) view["traces"].push_back(checked_view(trace));
  return render("log.html", view, sources);
}

std::string pipeline_page(const Json& details, const PageSources& sources) {
  const std::vector<Curve> stages{{"ic", "values"}, {"cc", "predicates"}, {"nsp", "states"}, {"sc", "verdicts"}};
  Json view = details;
  view["trained"] = details.contains("epochs");
  view["automaton"] = automaton_view(details["automaton"]);
  view["predicates"] = first_of(details["predicates"], 20);
  view["stages"] = stages_view(details, stages);
  view["learning"] = epoch_charts(details.value("epochs", Json::array()), stages, "Accuracy on validation sequences",
                                  details.value("best_epoch", 0));
  view["charts"] = Json::array();
  for (const auto& [key, title] :
       std::vector<Curve>{{"sc", "How often the sequence complied"}, {"ic", "How often the value was right"}}) {
    if (!details["bins"][key].empty()) view["charts"].push_back(calibration_chart(details["bins"][key], title));
  }
  for (Json& sequence : view["sequences"]) {
    TimelineMarks marks{.words = "violated at"};
    if (!sequence["violated_at"].is_null()) {
      marks.step = sequence["violated_at"].get<std::uint64_t>();
    } else if (sequence["probability"] < 0.5) {
      marks = {sequence["steps"].get<std::uint64_t>() - 1, "ends unfinished at"};
    }
    sequence["timelines"] = timelines_view(sequence, marks);
  }
  return render("pipeline.html", view, sources);
}

}  // namespace interlock
