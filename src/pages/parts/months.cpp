#include <fmt/format.h>

#include <numeric>

#include "pages/draw/drawing.h"
#include "pages/draw/words.h"
#include "pages/parts/parts.h"

namespace interlock::pages {
namespace {

constexpr int kMostColumns = 40;
constexpr int kRecentMonths = 24;
constexpr std::size_t kLabels = 15;
constexpr double kLeft = 250;
constexpr double kRow = 23;

// Months `first` to `last`, `span` to a column.
struct Periods {
  int first;
  int last;
  int span;

  int columns() const { return last / span - first / span + 1; }
  std::string name(int column) const {
    const int month = (first / span + column) * span;
    return span == 1   ? fmt::format("{}-{:02}", month / 12, month % 12 + 1)
           : span == 3 ? fmt::format("{} Q{}", month / 12, month % 12 / 3 + 1)
                       : std::to_string(month / 12);
  }
  // `count` of a month, summed by column.
  std::vector<double> sums(const Json& months, const auto& count) const {
    std::vector<double> result(columns());
    for (const Json& month : months) {
      if (const int own = month["month"]; own >= first)
        result[own / span - first / span] += count(month).template get<double>();
    }
    return result;
  }
};

Json heat_map(const Json& months, Periods periods, const std::vector<std::pair<std::size_t, std::string>>& labels) {
  constexpr double kBars = 34;
  const double width = std::min(48.0, (kPageWidth - kLeft) / periods.columns());
  const bool has_model = months.front().contains("predicted");
  const std::vector<double> reports = periods.sums(months, [](const Json& month) { return month["reports"]; });
  const double most = std::ranges::max(reports);
  Drawing drawing;
  drawing.text({kLeft - 6, kBars - 8}, fmt::format("reports (at most {})", whole(most)), "end quiet");
  for (int i = 0; i < periods.columns(); ++i) {
    const double height = kBars * reports[i] / most;
    drawing.rectangle({kLeft + i * width, kBars - height, width - 1, height}, "fill grey").tip =
        fmt::format("{}: {}", periods.name(i), counted(reports[i], "report"));
  }
  double y = kBars + 5;
  for (const auto& [label, name] : labels) {
    const std::vector<std::string> lines = wrapped(shortened_inside(name, 76), 44, 2);
    for (double middle = y + kRow / 2 - 6.5 - 5 * static_cast<double>(lines.size()); const std::string& line : lines)
      drawing.text({kLeft - 6, middle += 10}, line, "end small");
    const auto sums = [&](const char* key) {
      return periods.sums(months, [&](const Json& month) { return month[key][label]; });
    };
    const std::vector<double> coded = sums("coded"), unknown = sums("unknown"),
                              predicted = has_model ? sums("predicted") : coded;
    const double height = (kRow - 3) / (has_model ? 2 : 1);
    for (int i = 0; i < periods.columns(); ++i) {
      const auto cell = [&](double count, double of, double top, const char* style) {
        if (of > 0)
          drawing.rectangle({kLeft + i * width, top, width - 1, height}, style, 0.06 + 0.94 * count / of).tip =
              fmt::format("{} of {}", count, of);
      };
      cell(coded[i], reports[i] - unknown[i], y, "fill blue");
      if (has_model) cell(predicted[i], reports[i], y + height, "fill orange");
    }
    y += kRow;
  }
  const int every = static_cast<int>(std::ceil(54 / width));
  for (int i = 0; i < periods.columns() && i * width + 44 < kPageWidth - kLeft; i += every) {
    drawing.line({{kLeft + i * width, y - 2}, {kLeft + i * width, y + 3}}, "stroke thin grey");
    drawing.text({kLeft + i * width, y + 10}, periods.name(i), "quiet small");
  }
  drawing.set_height(y + 18);
  const std::string unit = periods.span == 1    ? "month"
                           : periods.span == 3  ? "quarter"
                           : periods.span == 12 ? "year"
                                                : fmt::format("{} years", periods.span / 12);
  const std::string title = fmt::format("By {}, {} to {}", unit, periods.name(0), periods.name(periods.columns() - 1));
  return {{"title", title}, {"drawing", drawing.json(title)}};
}

}  // namespace

Json months_view(const Json& details) {
  const Json& months = details["months"];
  if (months.empty()) return nullptr;
  std::vector<std::pair<std::size_t, std::string>> labels;
  for (const auto& [name, scores] : details["labels"].items()) labels.emplace_back(labels.size(), name);
  std::vector<double> totals(labels.size());
  double dated = 0;
  for (const Json& month : months) {
    dated += month["reports"].get<double>();
    for (std::size_t i = 0; i < totals.size(); ++i) totals[i] += month["coded"][i].get<double>();
  }
  std::ranges::stable_sort(labels, std::greater(), [&](const auto& label) { return totals[label.first]; });
  labels.resize(std::min(labels.size(), kLabels));

  Periods all{months.front()["month"], months.back()["month"], 1};
  for (const int span : {3, 12, 24, 60, 120}) {
    if (all.columns() > kMostColumns) all.span = span;
  }
  Json maps = Json::array();
  if (all.span > 1) maps.push_back(heat_map(months, {all.last - kRecentMonths + 1, all.last, 1}, labels));
  maps.push_back(heat_map(months, all, labels));
  return {{"dated", dated},
          {"labels", labels.size()},
          {"has_model", months.front().contains("predicted")},
          {"maps", std::move(maps)}};
}

}  // namespace interlock::pages
