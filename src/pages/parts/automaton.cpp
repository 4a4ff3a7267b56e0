#include <fmt/format.h>

#include <map>

#include "pages/draw/graph.h"
#include "pages/draw/words.h"
#include "pages/parts/parts.h"

namespace interlock::pages {
namespace {

constexpr std::size_t kMostDrawn = 16;
constexpr std::size_t kDrawnOfMore = 6;
constexpr std::size_t kListedOfMore = 10;
constexpr std::size_t kMostEdges = 40;

// An alternative to a line, if they fit.
std::vector<std::string> lines_of(const std::string& guard) {
  constexpr std::size_t kWidth = 24, kLines = 4;
  if (width_of(guard) <= kWidth) return wrapped(guard == "true" ? "anything" : guard, kWidth, 1);
  std::vector<std::string> lines;
  for (std::size_t start = 0, end = 0; start < guard.size() && lines.size() <= kLines; start = end + 1) {
    end = std::min(guard.find(" | ", start), guard.size());
    for (std::string& line : wrapped(guard.substr(start, end - start), kWidth + 2, kLines))
      lines.push_back(std::move(line));
  }
  return lines.size() <= kLines ? lines : wrapped(guard, kWidth, kLines);
}

// The first `count` states. One node stands for all the others.
Graph graph_of(const Json& outline, std::size_t count) {
  const Json& nearest = outline["nearest"];
  Graph graph{.nodes = {{.lines = {"start"}, .style = "bare"}}, .edges = {{0, 1}}};
  std::map<std::size_t, std::size_t> nodes;
  for (std::size_t i = 0; i < count; ++i) {
    const Json& state = nearest[i];
    nodes[state["state"]] = graph.nodes.size();
    graph.nodes.push_back({.lines = {state["state"].dump()},
                           .style = colour_of(state["verdict"].get<std::string>()),
                           .tip = shortened(state["obligation"].get<std::string>(), 300),
                           .is_round = true,
                           .is_doubled = state["accepting"]});
  }
  const std::size_t others = outline["states"].get<std::size_t>() - count;
  if (others > 0)
    graph.nodes.push_back({.lines = {counted(static_cast<double>(others), "more state")}, .style = "grey dashed"});
  for (std::size_t i = 0; i < count; ++i) {
    std::vector<std::string> onwards;
    for (const Json& edge : nearest[i]["edges"]) {
      const std::string guard = edge["guard"];
      if (const auto to = nodes.find(edge["to"]); to != nodes.end()) {
        graph.edges.push_back({i + 1, to->second, lines_of(guard), "grey", shortened(guard, 300)});
      } else {
        onwards.push_back(guard);
      }
    }
    if (others > 0 && (!onwards.empty() || nearest[i]["edges"].empty()))
      graph.edges.push_back({i + 1, count + 1, lines_of(onwards.size() == 1 ? onwards[0] : ""), "grey dashed"});
  }
  return graph;
}

}  // namespace

const char* colour_of(std::string_view verdict) {
  if (verdict == "violated") return "red";
  if (verdict == "satisfied") return "green";
  return verdict == "currently_violated" ? "amber" : "blue";
}

Json automaton_view(const Json& outline) {
  constexpr std::size_t kEdgesListed = 6;
  std::size_t drawn = outline["states"] > kMostDrawn ? kDrawnOfMore : outline["nearest"].size();
  Graph graph = graph_of(outline, drawn);
  while (drawn > 1 && (graph.edges.size() > kMostEdges || !fits_a_page(graph))) graph = graph_of(outline, --drawn);
  Json states =
      outline["states"] > outline["nearest"].size() ? first_of(outline["nearest"], kListedOfMore) : outline["nearest"];
  std::ranges::sort(states.get_ref<Json::array_t&>(), {},
                    [](const Json& state) { return state["state"].get<std::size_t>(); });
  for (Json& state : states) state["edges"] = first_of(state["edges"], kEdgesListed);
  return {{"states", outline["states"]},
          {"drawn", drawn},
          {"listed", std::move(states)},
          {"drawing", draw_graph(graph, "The property's automaton")}};
}

}  // namespace interlock::pages
