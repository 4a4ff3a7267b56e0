#pragma once

#include "cli/formula_input.h"
#include "monitor/streams/monitor.h"
#include "neural/ops/device_options.h"
#include "server/options.h"
#include "server/review/options.h"

namespace interlock::cli {

struct ServeRequest {
  std::vector<Path> models;
  FormulaInput property;
  server::ServerOptions server;
  server::ReviewOptions reviewing;
  DeviceOptions device;
  std::string enforce = "hard";
  MonitorOptions monitoring;
  Path index;
  Path stimuli;
  Path state;
  bool json = false;
};

bool is_trace_model(const Path& folder);

void add_serve_command(Command program, const std::function<void(const ServeRequest&)>& action);

}  // namespace interlock::cli
