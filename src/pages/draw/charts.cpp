#include "pages/draw/charts.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "pages/draw/words.h"

namespace interlock::pages {
namespace {

constexpr std::array kColours{"blue", "orange", "green", "purple"};

// From a round number to a round number.
struct Axis {
  double step;
  double low;
  double high;

  Axis(double least, double most, double least_step = 1e-3)
      : step(std::max(least_step, round_step(most > least ? most - least : std::max(std::abs(most), 1.0) / 2, 5))),
        low(std::floor(least / step) * step),
        high(std::max(std::ceil(most / step) * step, low + step)) {}

  double share(double value) const { return (value - low) / (high - low); }
  void each_tick(const auto& visit) const {
    for (int i = 0; low + i * step < high + step / 2; ++i) visit(low + i * step);
  }
};

}  // namespace

double round_step(double range, double parts) {
  const double power = std::pow(10, std::floor(std::log10(range / parts)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power * parts >= range * (1 - 1e-9)) return factor * power;
  }
  return 10 * power;
}

Json line_chart(const std::vector<Series>& series, const ChartOptions& options) {
  constexpr std::size_t kMostDots = 40, kMostPoints = 400;
  std::vector<double> xs{0}, ys;
  for (const Series& own : series) {
    for (const auto& [x, y] : own.points) xs.push_back(x), ys.push_back(y);
  }
  const Axis across = options.are_shares ? Axis(0, 1) : Axis(0, std::ranges::max(xs), 1);
  const Axis up = options.are_shares ? Axis(0, 1) : Axis(std::ranges::min(ys), std::ranges::max(ys));
  const Box plot{46, 28, 276, 160};
  const auto at = [&](double x, double y) {
    return Point{plot.x + plot.width * across.share(x), plot.bottom() - plot.height * up.share(y)};
  };

  Drawing drawing(344, series.size() > 1 ? 246 : 228);
  drawing.text({0, 9}, options.title, "bold");
  up.each_tick([&](double y) {
    drawing.line({at(across.low, y), at(across.high, y)}, "grid");
    drawing.text({plot.x - 6, at(0, y).y}, options.are_shares ? percent(y) : fmt::format("{:.4g}", y), "end quiet");
  });
  across.each_tick([&](double x) {
    drawing.text({at(x, 0).x, plot.bottom() + 12}, options.are_shares ? percent(x) : whole(x), "middle quiet");
  });
  drawing.text({plot.x + plot.width / 2, plot.bottom() + 28}, options.across, "middle quiet");
  if (options.are_shares) drawing.line({at(0, 0), at(1, 1)}, "stroke grey dashed");
  if (options.marked) drawing.line({at(*options.marked, up.low), at(*options.marked, up.high)}, "stroke grey dashed");

  double key = 4;
  for (const Series& own : series) {
    std::vector<Point> points;
    for (std::size_t i = 0; i < own.points.size(); i += own.points.size() / kMostPoints + 1) {
      const auto [x, y] = own.points[i];
      points.push_back(at(x, y));
      if (!own.intervals.empty())
        drawing.line({at(x, own.intervals[i].low), at(x, own.intervals[i].high)}, "stroke thin " + own.colour);
      if (own.points.size() <= kMostDots)
        drawing.circle(at(x, y), 3, "fill " + own.colour).tip = fmt::format("{:.4g}: {:.3f}", x, y);
    }
    drawing.line(points, "stroke " + own.colour);
    if (series.size() == 1) break;
    drawing.circle({key, 237}, 4, "fill " + own.colour);
    drawing.text({key + 8, 237}, own.name);
    key += 24 + kLetter * static_cast<double>(width_of(own.name));
  }
  return drawing.json(options.title);
}

Json calibration_chart(const Json& bins, const std::string& title) {
  Series series{.colour = "blue"};
  for (const Json& bin : bins) {
    series.points.push_back({bin["probability"], bin["frequency"]});
    series.intervals.push_back(wilson(bin["frequency"], bin["cases"]));
  }
  return line_chart({series}, {.title = title, .across = "the model's probability", .are_shares = true});
}

Json epoch_charts(const Json& epochs, const std::vector<Curve>& curves, const std::string& title, int kept) {
  Json charts = Json::array();
  const auto add = [&](const std::vector<Curve>& wanted, const std::string& heading) {
    std::vector<Series> series;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      Series own{wanted[i].second, kColours[i % kColours.size()]};
      for (std::size_t epoch = 0; epoch < epochs.size(); ++epoch) {
        const Json value = epochs[epoch].value(wanted[i].first, Json());
        if (value.is_number() && std::isfinite(value.get<double>()))
          own.points.push_back({static_cast<double>(epoch + 1), value});
      }
      if (!own.points.empty()) series.push_back(std::move(own));
    }
    if (series.empty()) return;
    charts.push_back(line_chart(
        series,
        {.title = heading, .across = "epoch", .marked = kept > 0 ? std::optional<double>(kept) : std::nullopt}));
  };
  add({{"loss", "loss"}}, "Training loss");
  add(curves, title);
  return charts;
}

Json interval_bar(Estimate share, std::optional<double> other, double most) {
  const auto at = [&](double value) { return Point{5 + 110 * value / most, 6}; };
  Drawing drawing(120, 12);
  drawing.rectangle({5, 1, 110, 10}, "fill pale");
  drawing.line({at(share.low), at(share.high)}, "stroke blue");
  if (other) drawing.circle(at(*other), 3.5, "ring grey");
  drawing.circle(at(share.value), 3.5, "fill blue");
  return drawing.json(fmt::format("{} ({} to {})", percent(share.value), percent(share.low), percent(share.high)));
}

}  // namespace interlock::pages
