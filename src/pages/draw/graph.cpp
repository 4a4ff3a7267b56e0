#include "pages/draw/graph.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "pages/draw/layers.h"
#include "pages/draw/words.h"

namespace interlock::pages {
namespace {

constexpr double kMargin = 6;
constexpr double kLoop = 24;
constexpr double kLean = 9;
constexpr double kPageHeight = 820;

Point size_of(const std::vector<std::string>& lines) {
  std::size_t width = 0;
  for (const std::string& line : lines) width = std::max(width, width_of(line));
  return {kLetter * static_cast<double>(width), kLine * static_cast<double>(lines.size())};
}

Point size_of(const GraphNode& node) {
  const Point text = size_of(node.lines);
  return node.is_round ? Point{std::max(34.0, text.x + 16), 34} : Point{text.x + 16, text.y + 10};
}

// Works as if from left to right, and turns points last.
class Picture {
 public:
  Picture(const Graph& graph, bool downwards) : graph_(graph), downwards_(downwards) {
    std::vector<Point> sizes;
    std::vector<LayerLink> links;
    sizes.reserve(graph.nodes.size());
    for (const GraphNode& node : graph.nodes) sizes.push_back(turned(size_of(node)));
    for (const GraphEdge& edge : graph.edges) {
      const Point label = turned(size_of(edge.lines));
      if (edge.from != edge.to) {
        links.push_back({edge.from, edge.to, label});
      } else {
        sizes[edge.from] = {std::max(sizes[edge.from].x, label.x), sizes[edge.from].y + 2 * (kLoop + label.y)};
      }
    }
    layout_ = lay_out(sizes, links);
  }

  Point size() const { return turned({layout_.size.x + 2 * kMargin, layout_.size.y + 2 * kMargin}); }
  double scale() const { return std::min({1.0, kPageWidth / size().x, kPageHeight / size().y}); }

  Drawing draw() const {
    Drawing drawing(size().x, size().y);
    std::vector<Point> labels;
    labels.reserve(graph_.edges.size());
    auto route = layout_.routes.begin();
    for (const GraphEdge& edge : graph_.edges)
      labels.push_back(edge.from == edge.to ? draw_loop(drawing, edge) : draw_link(drawing, edge, *route++));
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const Point text = size_of(graph_.edges[i].lines), centre = placed(labels[i]);
      if (text.x > 0) drawing.rectangle({centre.x - text.x / 2, centre.y - text.y / 2, text.x, text.y}, "fill white");
      drawing.lines(centre, graph_.edges[i].lines);
    }
    for (std::size_t i = 0; i < graph_.nodes.size(); ++i) {
      const GraphNode& node = graph_.nodes[i];
      const Point centre = placed(centre_of(i)), own = size_of(node);
      for (int inset = 0; inset <= (node.is_doubled ? 3 : 0); inset += 3) {
        const Box box{centre.x - own.x / 2 + inset, centre.y - own.y / 2 + inset, own.x - 2 * inset, own.y - 2 * inset};
        Shape& shape = drawing.rectangle(box, "node " + node.style);
        shape.attributes.emplace_back("rx", fmt::format("{}", node.is_round ? box.height / 2 : 4));
        shape.tip = node.tip;
      }
      drawing.lines(centre, node.lines);
    }
    return drawing;
  }

 private:
  Point turned(Point point) const { return downwards_ ? Point{point.y, point.x} : point; }
  Point placed(Point point) const { return turned({point.x + kMargin, point.y + kMargin}); }
  std::string spelt(Point point) const { return fmt::format("{:.1f} {:.1f} ", placed(point).x, placed(point).y); }
  Point half_of(std::size_t node) const {
    const Point own = turned(size_of(graph_.nodes[node]));
    return {own.x / 2, own.y / 2};
  }
  // Its box has room for a loop on both sides, which keeps links straight.
  Point centre_of(std::size_t node) const {
    const Box& box = layout_.nodes[node];
    return {box.x + box.width / 2, box.y + box.height / 2};
  }

  // Where a link meets a node: on the side that faces `direction`, and nearer to `towards`.
  Point port_of(std::size_t node, double direction, double towards) const {
    const Point centre = centre_of(node), half = half_of(node);
    const double aside = std::tanh((towards - centre.y) / 90) * 0.7 * half.y;
    const double radius = graph_.nodes[node].is_round ? std::min(half.x, half.y) : 0;
    const double past = std::max(0.0, std::abs(aside) - (half.y - radius));
    return {centre.x + direction * (half.x - radius + std::sqrt(radius * radius - past * past)), centre.y + aside};
  }

  // These two return the place of the label.
  Point draw_link(Drawing& drawing, const GraphEdge& edge, const LayerRoute& route) const {
    const auto middle = [](const Box& box) { return Point{box.x + box.width / 2, box.y + box.height / 2}; };
    const double direction = centre_of(edge.to).x > centre_of(edge.from).x ? 1 : -1;
    const Point start = port_of(edge.from, direction, middle(route.passes.front()).y);
    const Point end = port_of(edge.to, -direction, middle(route.passes.back()).y);
    Point last{centre_of(edge.from).x + direction * layout_.depths[edge.from] / 2, start.y};
    std::string commands = "M" + spelt(start) + "L" + spelt(last);
    double slope = 0;
    const auto bend_to = [&](Point next, double next_slope) {
      const double run = (next.x - last.x) / 2;
      commands += "C" + spelt({last.x + run, last.y + slope * run}) + spelt({next.x - run, next.y - next_slope * run}) +
                  spelt(next);
      slope = next_slope;
    };
    for (std::size_t i = 0; i < route.passes.size(); ++i) {
      // It leans the way that it is going, by less than the gap beside it, so that a long link is no staircase.
      const Point own = middle(route.passes[i]),
                  after = i + 1 < route.passes.size() ? middle(route.passes[i + 1]) : end;
      const double half = direction * route.passes[i].width / 2, steepest = kLean / std::max(kLean, std::abs(half));
      const double lean = std::clamp((after.y - last.y) / (after.x - last.x), -steepest, steepest);
      bend_to({own.x - half, own.y - lean * half}, lean);
      last = {own.x + half, own.y + lean * half};
      commands += "L" + spelt(last);
    }
    bend_to({centre_of(edge.to).x - direction * (layout_.depths[edge.to] / 2 + 7), end.y}, 0);
    drawing.path(commands + "L" + spelt(end), "stroke " + edge.style).tip = edge.tip;
    drawing.arrowhead(placed({end.x - direction, end.y}), placed(end), "fill " + edge.style);
    return middle(route.passes[route.label]);
  }

  Point draw_loop(Drawing& drawing, const GraphEdge& edge) const {
    const double x = centre_of(edge.from).x, y = centre_of(edge.from).y - half_of(edge.from).y + 1;
    const Point end{x + 7, y}, before{x + 18, y - kLoop - 4};
    drawing
        .path("M" + spelt({x - 7, y}) + "C" + spelt({x - 18, before.y}) + spelt(before) + spelt(end),
              "stroke " + edge.style)
        .tip = edge.tip;
    drawing.arrowhead(placed({x + 11, before.y}), placed(end), "fill " + edge.style);
    return {x, y - kLoop - turned(size_of(edge.lines)).y / 2};
  }

  const Graph& graph_;
  bool downwards_;
  Layered layout_;
};

Picture best_picture(const Graph& graph) {
  const Picture across(graph, false), down(graph, true);
  return across.scale() > 0.9 * down.scale() ? across : down;
}

}  // namespace

bool fits_a_page(const Graph& graph) { return best_picture(graph).scale() >= 0.7; }

Json draw_graph(const Graph& graph, const std::string& description) {
  return best_picture(graph).draw().json(description);
}

}  // namespace interlock::pages
