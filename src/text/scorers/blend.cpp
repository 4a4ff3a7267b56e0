#include "text/scorers/blend.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "text/scorers/load.h"

namespace interlock {
namespace {

Path calibration_file(const Path& folder, std::size_t part) {
  return folder / fmt::format("calibration-{}.safetensors", part + 1);
}

}  // namespace

Matrix<float> BlendScorer::combine(std::span<const Matrix<float>> logits) const {
  Matrix<float> sum(logits.front().rows(), logits.front().columns(), offset_);
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    const Matrix<float> own = parts_[i].calibrator(logits[i]);
    for (std::size_t cell = 0; cell < own.values().size(); ++cell)
      sum.values()[cell] += parts_[i].weight * own.values()[cell];
  }
  return sum;
}

Matrix<float> BlendScorer::logits(std::span<const std::string> texts, const Progress& progress) const {
  std::vector<Matrix<float>> own;
  own.reserve(parts_.size());
  for (const Part& part : parts_) own.push_back(part.scorer->logits(texts, progress));
  return combine(own);
}

Json BlendScorer::settings() const {
  Json json{{"kind", kKind}, {"offset", offset_}};
  for (const auto& [scorer, calibrator, weight] : parts_) {
    json["parts"].push_back({{"scorer", scorer->settings()}, {"calibrated", !calibrator.empty()}, {"weight", weight}});
  }
  return json;
}

void BlendScorer::save(const Path& folder, const LabelNames& labels) const {
  for (std::size_t i = 0; i < parts_.size(); ++i) {
    parts_[i].scorer->save(folder, labels);
    if (!parts_[i].calibrator.empty()) parts_[i].calibrator.save(calibration_file(folder, i));
  }
}

std::shared_ptr<const Scorer> BlendScorer::load(const Path& folder, const Json& settings, std::size_t labels,
                                                const DeviceOptions& device) {
  const Json& listed = settings.at("parts");
  const auto is_blend = [](const Json& part) { return part.at("scorer").at("kind") == kKind; };
  if (listed.empty() || listed.size() > 2 || std::ranges::any_of(listed, is_blend))
    throw InputError(Location{folder}, "a blend must have one or two parts, neither of which is a blend");
  std::vector<Part> parts;
  for (const Json& part : listed) {
    parts.push_back(
        {load_scorer(folder, part.at("scorer"), labels, device),
         part.at("calibrated").get<bool>() ? Calibrator(calibration_file(folder, parts.size()), labels) : Calibrator(),
         part.at("weight")});
  }
  return std::make_shared<BlendScorer>(std::move(parts), settings.at("offset"));
}

}  // namespace interlock
