#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/json.h"

namespace interlock::pages {

// In CSS pixels: a page's column, and on average a letter and a line of a drawing's text.
inline constexpr double kPageWidth = 700;
inline constexpr double kLetter = 6.4;
inline constexpr double kLine = 14;

struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;

  double right() const { return x + width; }
  double bottom() const { return y + height; }
};

struct Shape {
  std::string tag;
  std::string style;  // Classes of page.css.
  std::vector<std::pair<const char*, std::string>> attributes;
  std::string text;
  std::string tip;  // Shown under the pointer.
};

// The shapes of an SVG picture. It is data, which templates/drawing.svg writes out and escapes.
// A reference to a shape lasts until the next is added.
class Drawing {
 public:
  explicit Drawing(double width = kPageWidth, double height = 0) : width_(width), height_(height) {}

  void set_height(double height) { height_ = height; }

  Shape& rectangle(Box box, std::string style, double opacity = 1);
  Shape& circle(Point centre, double radius, std::string style);
  Shape& path(std::string commands, std::string style);
  Shape& line(const std::vector<Point>& points, std::string style);
  // `at` is half-way up the text, at its start unless the style is `middle` or `end`.
  Shape& text(Point at, std::string words, std::string style = "");
  void lines(Point centre, std::span<const std::string> words, const std::string& style = "");
  void image(Box box, const std::string& png_in_base64);
  void arrowhead(Point from, Point tip, std::string style);

  // `description` is for readers who cannot see it.
  Json json(const std::string& description) const;

 private:
  double width_;
  double height_;
  std::vector<Shape> shapes_;
};

}  // namespace interlock::pages
