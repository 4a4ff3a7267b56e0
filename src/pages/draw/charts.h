#pragma once

#include <optional>

#include "base/wilson.h"
#include "pages/draw/drawing.h"

namespace interlock::pages {

// The least of 1, 2 and 5 times a power of ten that cuts `range` into at most `parts`.
double round_step(double range, double parts);

struct Series {
  std::string name;
  std::string colour;
  std::vector<Point> points;
  std::vector<Estimate> intervals;  // By point, or empty.
};

struct ChartOptions {
  std::string title;
  std::string across;            // What the horizontal axis measures.
  bool are_shares = false;       // Both axes run from 0 to 100%, and the diagonal is drawn.
  std::optional<double> marked;  // A place on the horizontal axis.
};

// Half a page wide. There must be a point.
Json line_chart(const std::vector<Series>& series, const ChartOptions& options);

// From `bins_json`.
Json calibration_chart(const Json& bins, const std::string& title);

// One of the figures of each epoch: {key, name}.
using Curve = std::pair<std::string, std::string>;
// A chart of the loss and one of those curves; none without an epoch.
Json epoch_charts(const Json& epochs, const std::vector<Curve>& curves, const std::string& title, int kept);

// For a table's cell: a share with its interval, on a scale from 0 to `most`, and perhaps another to compare it with.
Json interval_bar(Estimate share, std::optional<double> other = {}, double most = 1);

}  // namespace interlock::pages
