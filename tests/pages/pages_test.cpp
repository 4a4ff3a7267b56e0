#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "pages/draw/layers.h"
#include "pages/draw/words.h"
#include "support/support.h"

namespace interlock::pages {
namespace {

bool overlap(const Box& a, const Box& b) {
  return a.x < b.right() && b.x < a.right() && a.y < b.bottom() && b.y < a.bottom();
}

TEST_CASE("in the layout of any graph, nodes and labels lie inside it and apart") {
  Random random(1);
  const auto size = [&] { return Point{10 + 100 * random.uniform(), 10 + 50 * random.uniform()}; };
  for (int round = 0; round < 100; ++round) {
    std::vector<Point> nodes(1 + random.below(10));
    std::ranges::generate(nodes, size);
    std::vector<LayerLink> links;
    for (std::size_t tries = random.below(25); tries > 0; --tries) {
      const LayerLink link{random.below(nodes.size()), random.below(nodes.size()), size()};
      if (link.from != link.to) links.push_back(link);
    }
    const Layered layout = lay_out(nodes, links);
    std::vector<Box> boxes = layout.nodes;
    for (std::size_t i = 0; i < links.size(); ++i) {
      const auto& [passes, label] = layout.routes[i];
      CHECK(passes[label].width >= links[i].label.x);
      CHECK(passes[label].height == links[i].label.y);
      const double start = layout.nodes[links[i].from].x;
      CHECK(std::abs(passes.front().x - start) <= std::abs(passes.back().x - start));
      boxes.insert(boxes.end(), passes.begin(), passes.end());
    }
    for (const Box& box : boxes) {
      CHECK(std::min({box.x, box.y, layout.size.x - box.right(), layout.size.y - box.bottom()}) > -1e-6);
      CHECK(std::ranges::none_of(boxes, [&](const Box& other) { return &other != &box && overlap(box, other); }));
    }
  }
}

TEST_CASE("text is cut between characters, and cannot disturb what is around it") {
  CHECK(printable("a\x1b[2Jb\xff\xe2\x80\xae"
                  "c\xe2\x80\xac é") == "a [2Jb\uFFFDc é");
  CHECK(shortened("éééééé", 4) == "ééé…");
  CHECK(shortened("滑走路逸脱", 5) == "滑走…");
  CHECK(shortened("four", 4) == "four");
  CHECK(shortened_inside("Deviation - Altitude Overshoot", 15) == "Devia…Overshoot");
  CHECK(wrapped("one two three fourfourfour five six", 8, 4) ==
        std::vector<std::string>{"one two", "three", "fourfour", "four fi…"});
}

TEST_CASE("figures are rounded without looking certain") {
  CHECK(whole(1234567) == "1,234,567");
  CHECK(counted(1, "step") == "1 step");
  CHECK(percent(0.045) == "4.5%");
  CHECK(chance(1 - 1e-9) == ">99.9%");
  CHECK(chance(0.996) == "99.6%");
  CHECK(chance(1e-9) == "<0.1%");
  CHECK(chance(1) == "100%");
}

}  // namespace
}  // namespace interlock::pages
