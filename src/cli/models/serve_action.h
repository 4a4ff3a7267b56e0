#pragma once

#include "cli/serve_command.h"

namespace interlock::cli {

// A trace model, as a monitor needs it. The sensors own the model, and open any path.
struct PerceivedProperty {
  Property property;
  std::vector<Sensor> sensors;
};

using TraceLoader = std::function<PerceivedProperty(const Path& folder, const DeviceOptions& device)>;

// Serves until a signal comes.
void serve(const ServeRequest& request, const TraceLoader& load_trace);

}  // namespace interlock::cli
