#pragma once

#include "pages/draw/drawing.h"

namespace interlock::pages {

struct GraphNode {
  std::vector<std::string> lines;
  std::string style;
  std::string tip;
  bool is_round = false;
  bool is_doubled = false;
};

struct GraphEdge {
  std::size_t from = 0;
  std::size_t to = 0;  // A node has at most one edge to itself.
  std::vector<std::string> lines;
  std::string style = "grey";
  std::string tip;
};

struct Graph {
  std::vector<GraphNode> nodes;  // There must be one.
  std::vector<GraphEdge> edges;
};

// Whether its text can still be read once it is shrunk to fit a sheet of paper.
bool fits_a_page(const Graph& graph);

// Left to right, or top to bottom if that fits better.
Json draw_graph(const Graph& graph, const std::string& description);

}  // namespace interlock::pages
