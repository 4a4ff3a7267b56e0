#include <fmt/format.h>

#include "pages/draw/charts.h"
#include "pages/draw/words.h"
#include "pages/parts/parts.h"

namespace interlock::pages {
namespace {

constexpr double kLeft = 136;
constexpr double kWidth = kPageWidth - kLeft - 4;
constexpr double kWidestStep = 48;
constexpr double kRow = 16;
constexpr std::size_t kMostRows = 12;

// Draws the rows of one `Timeline::json`, from the top down.
class Lanes {
 public:
  explicit Lanes(const Json& timeline)
      : first_(timeline["first"]),
        end_(timeline["end"]),
        span_(timeline["span"]),
        step_(std::min(kWidestStep, kWidth / (end_ - first_))) {}

  void rows(const Json& list, const std::string& title, void (Lanes::*draw)(const Json&)) {
    if (list.empty()) return;
    heading(list.size() > kMostRows ? fmt::format("{}: the first {} of {}", title, kMostRows, list.size()) : title);
    for (const Json& row : first_of(list, kMostRows)) (this->*draw)(row);
  }

  void reading(const Json& row) {
    const Json& cells = row["cells"];
    const auto any_has = [&](const char* key) {
      return std::ranges::any_of(cells, [&](const Json& cell) { return cell.contains(key); });
    };
    if (any_has("mean")) return numbers(row);
    const double picture = any_has("png") || any_has("peaks") ? std::min(step_, 40.0) : 0;
    name(row["name"], picture + kRow);
    for (std::size_t i = 0; i < cells.size();) {
      // Equal texts join into one stretch, unless they are a model's readings.
      std::size_t end = i + 1;
      while (end < cells.size() && cells[end] == cells[i] && !cells[i].contains("probability")) ++end;
      if (!cells[i].is_null()) stimulus(cells[i], {x_of(i), y_, x_of(end) - x_of(i), picture});
      i = end;
    }
    y_ += picture + kRow + 3;
  }

  void predicate(const Json& row) {
    std::vector<double> means, highs, missing;
    for (const Json& cell : row["cells"]) {
      means.push_back(cell.is_null() ? 0 : cell["mean"].get<double>());
      highs.push_back(cell.is_null() ? 0 : cell["high"].get<double>());
      missing.push_back(cell.is_null() ? 1 : 0);
    }
    name(row["name"], kRow);
    drawing_.rectangle(lane(kRow), "fill pale");
    area(missing, {}, kRow, "fill white");
    if (span_ > 1) area(highs, {}, kRow, "fill purple faint");
    area(means, {}, kRow, "fill purple");
    y_ += kRow + 3;
  }

  void state(const Json& row) {
    name("state " + row["state"].dump(), kRow);
    drawing_.rectangle(lane(kRow), "fill pale");
    area(row["cells"], {}, kRow, fmt::format("fill {}", colour_of(row["verdict"].get<std::string>())));
    y_ += kRow + 3;
  }

  void verdicts(const Json& by_verdict) {
    constexpr double kHeight = 30;
    y_ += 3;
    name("verdict", kHeight);
    std::vector<double> below(by_verdict.front().size());
    for (const char* verdict : {"violated", "currently_violated", "currently_satisfied", "satisfied"}) {
      const std::vector<double> own = by_verdict[verdict];
      area(own, below, kHeight, fmt::format("fill {}", colour_of(verdict)));
      std::ranges::transform(below, own, below.begin(), std::plus());
    }
    y_ += kHeight + 3;
  }

  void episodes(const Json& list) {
    if (list.empty()) return;
    std::vector<double> alarms(static_cast<std::size_t>(std::ceil((end_ - first_) / span_)));
    for (const Json& episode : list) {
      const double from = std::max(first_, episode["start"].get<double>()),
                   to = std::min(end_ - 1, episode["end"].get<double>());
      if (from > to) continue;
      const auto column = [&](double step) {
        return alarms.begin() + static_cast<std::ptrdiff_t>((step - first_) / span_);
      };
      std::fill(column(from), column(to) + 1, 1);
    }
    name("episodes", 10);
    drawing_.rectangle(lane(10), "fill pale");
    area(alarms, {}, 10, "fill red");
    y_ += 13;
  }

  Json finish(const TimelineMarks& marks) {
    const double every = std::max(1.0, round_step(end_ - first_, step_ >= 24 && end_ < 1000 ? 24 : 8));
    for (auto i = static_cast<std::int64_t>(std::ceil(first_ / every)); static_cast<double>(i) * every < end_; ++i) {
      const double step = static_cast<double>(i) * every, x = middle_of(step);
      if (x + kLetter * static_cast<double>(whole(step).size()) / 2 < kPageWidth)
        drawing_.text({x, y_ + 8}, whole(step), "middle quiet");
    }
    name("step", kRow);
    if (marks.step && first_ <= static_cast<double>(*marks.step) && static_cast<double>(*marks.step) < end_) {
      const double x = middle_of(static_cast<double>(*marks.step)), half = std::max(step_, 3.0) / 2;
      drawing_.rectangle({x - half, 17, 2 * half, y_ - 17}, "stroke red mark");
      const bool is_late = x > kPageWidth / 2;
      drawing_.text({is_late ? x + half : x - half, 8},
                    fmt::format("{} step {}", marks.words, whole(static_cast<double>(*marks.step))),
                    is_late ? "end bold ink red" : "bold ink red");
    }
    drawing_.set_height(y_ + kRow + 2);
    return drawing_.json("A timeline of readings, predicates and states");
  }

 private:
  double x_of(std::size_t column) const {
    return kLeft + step_ * std::min(static_cast<double>(column) * span_, end_ - first_);
  }
  double middle_of(double step) const { return kLeft + step_ * (step - first_ + 0.5); }
  Box lane(double height) const { return {kLeft, y_, step_ * (end_ - first_), height}; }

  void heading(const std::string& title) {
    drawing_.text({0, y_ + 8}, title, "bold");
    y_ += kRow + 2;
  }
  void name(const std::string& words, double height) {
    drawing_.text({kLeft - 6, y_ + height / 2}, shortened_inside(words, 20), "end").tip = shortened(words, 200);
  }

  // A bar for each column, as one outline. Both are in shares of `height`, and `bases` may be empty.
  void area(const std::vector<double>& heights, const std::vector<double>& bases, double height,
            const std::string& style) {
    const auto base = [&](std::size_t i) { return bases.empty() ? 0 : bases[i]; };
    const auto y_of = [&](double share) { return std::round(10 * (y_ + height * (1 - share))) / 10; };
    std::string commands;
    for (std::size_t i = 0, end = 0; i < heights.size(); i = end) {
      const auto bar = [&](std::size_t at) { return std::pair(y_of(base(at)), y_of(base(at) + heights[at])); };
      while (end < heights.size() && bar(end) == bar(i)) ++end;
      const auto [bottom, top] = bar(i);
      if (top < bottom) commands += fmt::format("M{0:.1f} {1}V{2}H{3:.1f}V{1}Z", x_of(i), bottom, top, x_of(end));
    }
    if (!commands.empty()) drawing_.path(commands, style);
  }

  void numbers(const Json& row) {
    constexpr double kHeight = 40;
    std::vector<double> ends;
    for (const Json& cell : row["cells"]) {
      if (cell.contains("mean")) ends.insert(ends.end(), {cell["low"].get<double>(), cell["high"].get<double>()});
    }
    const auto [low, high] = std::ranges::minmax(ends);
    const auto share = [&](double value) {
      return high > low ? 0.05 + 0.9 * (value / 2 - low / 2) / (high / 2 - low / 2) : 0.5;
    };
    std::vector<double> bases, heights;
    std::string commands;
    for (bool joined = false; const Json& cell : row["cells"]) {
      const std::size_t i = bases.size();
      const bool has = cell.contains("mean");
      bases.push_back(has ? share(cell["low"]) : 0);
      heights.push_back(has ? share(cell["high"]) - bases.back() : 0);
      if (has)
        commands += fmt::format("{}{:.1f} {:.1f}H{:.1f}", joined ? 'L' : 'M', x_of(i),
                                y_ + kHeight * (1 - share(cell["mean"])), x_of(i + 1));
      joined = has;
    }
    name(row["name"], kHeight - kLine);
    drawing_.text({kLeft - 6, y_ + kHeight / 2 + 7}, fmt::format("{:.5g} to {:.5g}", low, high), "end quiet small");
    drawing_.rectangle(lane(kHeight), "fill pale");
    area(heights, bases, kHeight, "fill grey faint");
    drawing_.path(commands, "stroke black");
    y_ += kHeight + 3;
  }

  // `box` is for its picture, and its text goes below.
  void stimulus(const Json& cell, Box box) {
    const double middle = box.x + box.width / 2;
    if (cell.contains("png")) drawing_.image({box.x + 1, box.y + 1, box.width - 2, box.height - 2}, cell["png"]);
    if (cell.contains("peaks")) {
      std::string commands;
      const double gap = (box.width - 4) / static_cast<double>(cell["peaks"].size());
      for (double x = box.x + 2 - gap / 2; const double peak : cell["peaks"]) {
        const double half = 0.4 + peak * (box.height / 2 - 2);
        commands += fmt::format("M{:.1f} {:.1f}v{:.1f}", x += gap, box.y + box.height / 2 - half, 2 * half);
      }
      drawing_.path(commands, "stroke thin grey");
    }
    const std::string text = cell["text"], truth = cell.value("truth", text);
    Shape& patch = drawing_.rectangle({box.x + 0.5, box.bottom(), box.width - 1, kRow},
                                      truth == text ? "fill pale" : "fill red faint");
    patch.tip = shortened(text, 60);
    if (cell.contains("probability")) patch.tip += fmt::format(" ({})", chance(cell["probability"]));
    if (truth != text) patch.tip += ", in truth " + shortened(truth, 60);
    const auto room = static_cast<std::size_t>(box.width / 5.4);
    const std::string both = fmt::format("{}≠{}", text, truth);
    if (room >= std::min<std::size_t>(3, width_of(text)))
      drawing_.text({middle, box.bottom() + kRow / 2},
                    truth != text && width_of(both) <= room ? both : shortened(text, room), "middle small");
  }

  double first_;
  double end_;
  double span_;
  double step_;  // Its width.
  double y_ = 4;
  Drawing drawing_;
};

}  // namespace

Json timelines_view(const Json& trace, const TimelineMarks& marks) {
  Json views = Json::array();
  for (const Json& timeline : trace.value("timelines", Json::array())) {
    Lanes lanes(timeline);
    lanes.rows(timeline["readings"], "Readings", &Lanes::reading);
    lanes.rows(timeline["predicates"], "Predicates", &Lanes::predicate);
    lanes.rows(timeline["states"], "States", &Lanes::state);
    lanes.verdicts(timeline["verdicts"]);
    lanes.episodes(marks.episodes);
    views.push_back({{"drawing", lanes.finish(marks)}});
    for (const char* key : {"first", "end", "span", "other_states"}) views.back()[key] = timeline[key];
  }
  return views;
}

}  // namespace interlock::pages
