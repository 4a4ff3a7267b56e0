#include "pages/draw/layers.h"

#include <algorithm>
#include <array>
#include <functional>
#include <ranges>

namespace interlock::pages {
namespace {

constexpr double kBetweenLayers = 26;
constexpr double kBetweenPlaces = 10;
constexpr int kSweeps = 24;

// A node, or a link's pass through a layer.
struct Place {
  Point size;
  std::size_t layer = 0;
  std::array<std::vector<std::size_t>, 2> neighbours;  // In the layer before, and in the one after.
  double y = 0;                                        // Of its middle.
};

using Layer = std::vector<std::size_t>;

// Even numbers, so that labels have layers of their own.
std::vector<std::size_t> layers_of(std::size_t nodes, const std::vector<LayerLink>& links) {
  std::vector<std::size_t> finish(nodes), finished;
  std::vector<bool> seen(nodes);
  const std::function<void(std::size_t)> visit = [&](std::size_t node) {
    if (seen[node]) return;
    seen[node] = true;
    for (const LayerLink& link : links) {
      if (link.from == node) visit(link.to);
    }
    finish[node] = finished.size();
    finished.push_back(node);
  };
  for (std::size_t node = 0; node < nodes; ++node) visit(node);
  const auto each_later = [&](std::size_t node, const auto& take) {
    for (const LayerLink& link : links) {
      const std::size_t other = link.from + link.to - node;
      if ((link.from == node || link.to == node) && finish[other] < finish[node]) take(other);
    }
  };
  std::vector<std::size_t> layers(nodes);
  for (const std::size_t node : std::views::reverse(finished))
    each_later(node, [&](std::size_t later) { layers[later] = std::max(layers[later], layers[node] + 2); });
  // A source moves up to its nearest target.
  for (const std::size_t node : finished) {
    std::vector<std::size_t> later;
    each_later(node, [&](std::size_t other) { later.push_back(layers[other]); });
    if (layers[node] == 0 && !later.empty()) layers[node] = std::ranges::min(later) - 2;
  }
  return layers;
}

// Moves the layer's places as little as keeps them apart and in order, by pooling adjacent violators.
void separate(const Layer& layer, std::vector<Place>& places) {
  std::vector<double> offsets;
  std::vector<std::pair<double, double>> pools;  // A mean and a count.
  double used = 0;
  for (const std::size_t i : layer) {
    offsets.push_back(used + places[i].size.y / 2);
    used += places[i].size.y + kBetweenPlaces;
    std::pair pool(places[i].y - offsets.back(), 1.0);
    for (; !pools.empty() && pools.back().first > pool.first; pools.pop_back()) {
      const auto [mean, count] = pools.back();
      pool = {(mean * count + pool.first * pool.second) / (count + pool.second), count + pool.second};
    }
    pools.push_back(pool);
  }
  std::size_t at = 0;
  for (const auto& [mean, count] : pools) {
    for (int i = 0; i < count; ++i, ++at) places[layer[at]].y = mean + offsets[at];
  }
}

// Each place goes towards the mean of its neighbours: first in any order, and then in the one that was found.
void arrange(std::vector<Layer>& layers, std::vector<Place>& places) {
  for (const Layer& layer : layers) separate(layer, places);
  for (int sweep = 0; sweep < 2 * kSweeps; ++sweep) {
    const bool orders = sweep < kSweeps;
    for (std::size_t i = 0; i < layers.size(); ++i) {
      Layer& layer = layers[sweep % 2 == 0 ? i : layers.size() - 1 - i];
      for (const std::size_t own : layer) {
        double sum = 0, count = 0;
        for (const int side : {0, 1}) {
          if (orders && side != sweep % 2) continue;
          for (const std::size_t other : places[own].neighbours[side]) sum += places[other].y, ++count;
        }
        if (count > 0) places[own].y = sum / count;
      }
      if (orders) std::ranges::stable_sort(layer, {}, [&](std::size_t own) { return places[own].y; });
      separate(layer, places);
    }
  }
}

// Closes the bands that nothing lies in, which unconnected parts leave as they push each other away.
double compact(std::vector<Place>& places, const std::vector<Layer>& layers) {
  std::vector<std::size_t> order;
  for (const Layer& layer : layers) order.insert(order.end(), layer.begin(), layer.end());
  const auto top = [&](std::size_t i) { return places[i].y - places[i].size.y / 2; };
  std::ranges::stable_sort(order, {}, top);
  double shift = top(order.front()), bottom = 0;
  for (const std::size_t i : order) {
    shift = std::max(shift, top(i) - bottom - 2 * kBetweenPlaces);
    places[i].y -= shift;
    bottom = std::max(bottom, top(i) + places[i].size.y);
  }
  return bottom;
}

}  // namespace

Layered lay_out(const std::vector<Point>& nodes, const std::vector<LayerLink>& links) {
  std::vector<Place> places;
  for (const std::size_t layer : layers_of(nodes.size(), links)) places.push_back({nodes[places.size()], layer});
  std::vector<std::vector<std::size_t>> passes;
  for (const LayerLink& link : links) {
    const auto [start, end] =
        std::minmax({link.from, link.to}, [&](auto a, auto b) { return places[a].layer < places[b].layer; });
    std::vector<std::size_t>& own = passes.emplace_back();
    for (std::size_t last = start; last != end;) {
      const std::size_t layer = places[last].layer + 1, next = layer == places[end].layer ? end : places.size();
      if (next != end) {
        places.push_back({own.empty() ? link.label : Point(), layer});
        own.push_back(next);
      }
      places[last].neighbours[1].push_back(next);
      places[next].neighbours[0].push_back(last);
      last = next;
    }
  }

  // Starting in the order of a search keeps connected parts together.
  std::vector<Layer> layers(std::ranges::max(places, {}, &Place::layer).layer + 1);
  std::vector<bool> seen(places.size());
  const std::function<void(std::size_t)> visit = [&](std::size_t place) {
    if (seen[place]) return;
    seen[place] = true;
    layers[places[place].layer].push_back(place);
    for (const int side : {0, 1}) std::ranges::for_each(places[place].neighbours[side], visit);
  };
  for (std::size_t node = 0; node < nodes.size(); ++node) visit(node);
  arrange(layers, places);

  Layered result{.size = {-kBetweenLayers, compact(places, layers)}};
  std::vector<Box> boxes(places.size());
  for (const Layer& layer : layers) {
    double depth = 0;
    for (const std::size_t i : layer) depth = std::max(depth, places[i].size.x);
    for (const std::size_t i : layer)
      boxes[i] = {result.size.x + kBetweenLayers, places[i].y - places[i].size.y / 2, depth, places[i].size.y};
    result.size.x += kBetweenLayers + depth;
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    result.nodes.push_back({boxes[i].x + (boxes[i].width - nodes[i].x) / 2, boxes[i].y, nodes[i].x, nodes[i].y});
    result.depths.push_back(boxes[i].width);
  }
  for (std::size_t i = 0; i < links.size(); ++i) {
    LayerRoute& route = result.routes.emplace_back();
    for (const std::size_t pass : passes[i]) route.passes.push_back(boxes[pass]);
    if (places[links[i].from].layer < places[links[i].to].layer) continue;
    std::ranges::reverse(route.passes);
    route.label = route.passes.size() - 1;
  }
  return result;
}

}  // namespace interlock::pages
