#pragma once

#include <vector>

#include "pages/draw/drawing.h"

// Sugiyama's layout of a directed graph. Links run along x, from layer to layer. Nothing overlaps.
namespace interlock::pages {

struct LayerLink {
  std::size_t from = 0;
  std::size_t to = 0;  // Another node.
  Point label;         // Its size.
};

struct LayerRoute {
  // From the link's start to its end, the places where it crosses a layer.
  std::vector<Box> passes;
  std::size_t label = 0;  // The one that has room for the label.
};

struct Layered {
  Point size;
  std::vector<Box> nodes;
  std::vector<double> depths;  // By node, the width of its layer.
  std::vector<LayerRoute> routes;
};

// `nodes` are sizes. A cycle is broken where a search from the first node closes it.
Layered lay_out(const std::vector<Point>& nodes, const std::vector<LayerLink>& links);

}  // namespace interlock::pages
