#pragma once

#include <memory>

#include "neural/ops/device_options.h"
#include "text/decide/calibrator.h"
#include "text/scorers/scorer.h"

namespace interlock {

// A weighted sum of the logits of calibrated n-grams and of a transformer.
class BlendScorer final : public Scorer {
 public:
  static constexpr const char* kKind = "blend";

  struct Part {
    std::shared_ptr<const Scorer> scorer;
    Calibrator calibrator;
    float weight = 0;
  };

  BlendScorer(std::vector<Part> parts, float offset) : parts_(std::move(parts)), offset_(offset) {}

  static std::shared_ptr<const Scorer> load(const Path& folder, const Json& settings, std::size_t labels,
                                            const DeviceOptions& device);

  const std::vector<Part>& parts() const { return parts_; }
  float offset() const { return offset_; }

  // From each part's own logits.
  Matrix<float> combine(std::span<const Matrix<float>> logits) const;

  Matrix<float> logits(std::span<const std::string> texts, const Progress& progress) const override;
  Json settings() const override;
  void save(const Path& folder, const LabelNames& labels) const override;

 private:
  std::vector<Part> parts_;  // Each of another kind, so that their files differ.
  float offset_;
};

}  // namespace interlock
