#include "stats/reliability.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace interlock {

void Reliability::add(double probability, bool happened) {
  const double gap = probability - (happened ? 1 : 0);
  Bin& bin =
      bins_[std::min(bins_.size() - 1, static_cast<std::size_t>(probability * static_cast<double>(bins_.size())))];
  ++bin.cases;
  bin.expected += probability;
  bin.happened += happened ? 1 : 0;
  squares_ += gap * gap;
  ++cases_;
}

double Reliability::calibration_error() const {
  double total = 0;
  for (const Bin& bin : bins_) total += std::abs(bin.expected - bin.happened);
  return total / cases_;
}

Json bins_json(const Reliability& reliability) {
  Json bins = Json::array();
  for (const auto& [cases, expected, happened] : reliability.bins()) {
    if (cases > 0)
      bins.push_back({{"cases", cases}, {"probability", expected / cases}, {"frequency", happened / cases}});
  }
  return bins;
}

}  // namespace interlock
