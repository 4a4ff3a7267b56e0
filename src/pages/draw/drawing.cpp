#include "pages/draw/drawing.h"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

namespace interlock::pages {
namespace {

std::string pixels(double length) { return fmt::format("{:g}", std::round(length * 10) / 10); }

Shape boxed(std::string tag, std::string style, Box box) {
  return {std::move(tag),
          std::move(style),
          {{"x", pixels(box.x)}, {"y", pixels(box.y)}, {"width", pixels(box.width)}, {"height", pixels(box.height)}}};
}

}  // namespace

Shape& Drawing::rectangle(Box box, std::string style, double opacity) {
  Shape& shape = shapes_.emplace_back(boxed("rect", std::move(style), box));
  if (opacity < 1) shape.attributes.emplace_back("fill-opacity", fmt::format("{:.2f}", opacity));
  return shape;
}

Shape& Drawing::circle(Point centre, double radius, std::string style) {
  return shapes_.emplace_back(
      Shape{"circle", std::move(style), {{"cx", pixels(centre.x)}, {"cy", pixels(centre.y)}, {"r", pixels(radius)}}});
}

Shape& Drawing::path(std::string commands, std::string style) {
  return shapes_.emplace_back(Shape{"path", std::move(style), {{"d", std::move(commands)}}});
}

Shape& Drawing::line(const std::vector<Point>& points, std::string style) {
  std::string commands;
  for (const auto& [x, y] : points)
    commands += fmt::format("{}{} {}", commands.empty() ? 'M' : 'L', pixels(x), pixels(y));
  return path(std::move(commands), std::move(style));
}

Shape& Drawing::text(Point at, std::string words, std::string style) {
  return shapes_.emplace_back(
      Shape{"text", std::move(style), {{"x", pixels(at.x)}, {"y", pixels(at.y + 3.7)}}, std::move(words)});
}

void Drawing::lines(Point centre, std::span<const std::string> words, const std::string& style) {
  double y = centre.y - kLine * static_cast<double>(words.size() + 1) / 2;
  for (const std::string& own : words) text({centre.x, y += kLine}, own, "middle " + style);
}

void Drawing::image(Box box, const std::string& png_in_base64) {
  shapes_.emplace_back(boxed("image", "", box))
      .attributes.emplace_back("href", "data:image/png;base64," + png_in_base64);
}

void Drawing::arrowhead(Point from, Point tip, std::string style) {
  const double angle = std::atan2(tip.y - from.y, tip.x - from.x);
  const auto barb = [&](double turn) {
    return Point{tip.x - 9 * std::cos(angle + turn), tip.y - 9 * std::sin(angle + turn)};
  };
  line({barb(0.4), tip, barb(-0.4)}, std::move(style));
}

Json Drawing::json(const std::string& description) const {
  Json shapes = Json::array();
  for (const Shape& shape : shapes_) {
    Json attributes = Json::object();
    if (!shape.style.empty()) attributes["class"] = shape.style;
    for (const auto& [name, value] : shape.attributes) attributes[name] = value;
    shapes.push_back(
        {{"tag", shape.tag}, {"attributes", std::move(attributes)}, {"text", shape.text}, {"tip", shape.tip}});
  }
  return {{"width", pixels(width_)},
          {"height", pixels(height_)},
          {"description", description},
          {"shapes", std::move(shapes)}};
}

}  // namespace interlock::pages
