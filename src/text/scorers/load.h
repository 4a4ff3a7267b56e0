#pragma once

#include <memory>

#include "neural/ops/device_options.h"
#include "text/scorers/scorer.h"

namespace interlock {

// The scorer that had these settings and was saved in `folder`.
std::shared_ptr<const Scorer> load_scorer(const Path& folder, const Json& settings, std::size_t labels,
                                          const DeviceOptions& device);

inline constexpr const char* kTransformerKind = "transformer";

// The same for that kind alone.
std::shared_ptr<const Scorer> load_transformer(const Path& folder, const Json& settings, std::size_t labels,
                                               const DeviceOptions& device);

}  // namespace interlock
