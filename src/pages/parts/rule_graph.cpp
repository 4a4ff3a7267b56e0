#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "logic/rules/rules.h"
#include "pages/draw/graph.h"
#include "pages/draw/words.h"
#include "pages/parts/parts.h"

namespace interlock::pages {
namespace {

// An implication between two labels is an arrow. Any other rule is a node of its own, tied to its labels.
Graph graph_of(std::span<const Json> rows) {
  Graph graph;
  std::map<std::string, std::size_t> labels;
  const auto node_of = [&](const Formula& leaf) {
    const auto [place, is_new] = labels.try_emplace(leaf.name, graph.nodes.size());
    if (is_new)
      graph.nodes.push_back({wrapped(shortened_inside(leaf.name, 80), 26, 4), "blue", shortened(leaf.name, 200)});
    return place->second;
  };
  for (const Json& row : rows) {
    const std::string text = row["rule"], tip = shortened(text, 300);
    const Rule rule = parse_rules(text, "rule").front();
    const std::string style = fmt::format("{}{}", row["alarming"] ? "red" : "grey", rule.hard() ? " thick" : " dashed");
    std::vector<std::string> lines{"#" + row["number"].dump()};
    if (row.contains("gold")) {
      lines.push_back(row.contains("model") ? fmt::format("{} / {}", whole(row["model"]), whole(row["gold"]))
                                            : whole(row["gold"]));
    }
    const std::vector<Formula>& sides = rule.formula.operands;
    if (links_two_labels(rule) && sides[0].name != sides[1].name) {
      graph.edges.push_back(
          {node_of(sides[0]), node_of(sides[1]), {fmt::format("{}", fmt::join(lines, ": "))}, style, tip});
      continue;
    }
    const std::size_t joint = graph.nodes.size();
    graph.nodes.push_back({{fmt::format("{}", fmt::join(lines, ": "))}, style, tip, true});
    const auto tie = [&](const auto& self, const Formula& part, bool concludes, bool negated) -> void {
      if (part.kind == Formula::Kind::atom) {
        const std::size_t label = node_of(part);
        graph.edges.push_back(
            {concludes ? joint : label, concludes ? label : joint, wrapped(negated ? "not" : "", 3, 1), style, tip});
      }
      for (const Formula& operand : part.operands)
        self(self, operand, concludes, negated != (part.kind == Formula::Kind::negation));
    };
    const bool implies = rule.formula.kind == Formula::Kind::implication;
    tie(tie, implies ? sides[0] : rule.formula, false, false);
    if (implies) tie(tie, sides[1], true, false);
  }
  return graph;
}

bool is_readable(const Graph& graph) {
  constexpr std::size_t kMostEdges = 48;
  return graph.edges.size() <= kMostEdges && fits_a_page(graph);
}

}  // namespace

Json rules_view(const Json& gold, const Json& predicted, const std::vector<std::size_t>& faulty) {
  constexpr std::size_t kListed = 60, kTried = 40;
  const bool has_reports = gold["documents"] > 0;
  std::vector<Json> rows;
  for (const Json& rule : gold["rules"]) {
    Json row{{"number", predicted.is_null() ? rule["line"] : Json(rows.size() + 1)},
             {"rule", rule["rule"]},
             {"hard", rule["hard"]}};
    if (has_reports) row.update({{"gold", rule["violations"]}, {"gold_active", rule["active_premises"]}});
    if (!predicted.is_null()) {
      const Json& own = predicted["rules"][rows.size()];
      row.update({{"model", own["violations"]}, {"model_active", own["active_premises"]}});
    }
    const bool is_broken = predicted.is_null() ? rule["hard"] && rule["violations"] > 0
                                               : row["model"] > (rule["hard"] ? Json(0) : row["gold"]);
    row["alarming"] = is_broken || std::ranges::count(faulty, rule["line"].get<std::size_t>()) > 0;
    rows.push_back(std::move(row));
  }
  std::ranges::stable_sort(rows, std::greater(), [](const Json& row) {
    return std::tuple(row["alarming"].get<bool>(), row.value("model", 0.0) + row.value("gold", 0.0));
  });

  // Each rule is drawn if it still fits, so one that is too large by itself keeps no other out.
  std::vector<Json> drawn;
  for (const Json& row : std::span(rows).first(std::min(kTried, rows.size()))) {
    drawn.push_back(row);
    if (!is_readable(graph_of(drawn))) drawn.pop_back();
  }
  return {{"total", rows.size()},
          {"drawn", drawn.size()},
          {"drawing", drawn.empty() ? Json() : draw_graph(graph_of(drawn), "The rules as a graph of labels")},
          {"has_reports", has_reports},
          {"has_model", !predicted.is_null()},
          {"listed", first_of(rows, kListed)}};
}

}  // namespace interlock::pages
