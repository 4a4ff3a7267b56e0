#pragma once

#include "cli/monitored_property.h"
#include "cli/serve_command.h"

namespace interlock::cli {

using TraceLoader = std::function<MonitoredProperty(const Path& folder, const DeviceOptions& device)>;

// Serves until a signal comes.
void serve(const ServeRequest& request, const TraceLoader& load_trace);

}  // namespace interlock::cli
