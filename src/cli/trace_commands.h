#pragma once

#include "cli/command.h"
#include "cli/formula_input.h"
#include "cli/page_file.h"
#include "cli/saving.h"
#include "monitor/streams/monitor.h"
#include "neural/ops/device_options.h"
#include "trace/data/sequence_options.h"
#include "trace/evaluate/options.h"
#include "trace/recipes/options.h"

namespace interlock::cli {

// The arguments of the `trace` commands that may need a network. Each fills in the ones that it has.
struct TraceRequest {
  Path spec;
  Path model;
  Path data;
  Path output;
  std::string split = "test";
  int clips = 60;
  FormulaInput property;
  SequenceOptions reading;
  DeviceOptions device{.precision = "float32"};
  TraceOptions training;
  InferenceOptions inference;
  MonitorOptions monitoring;
  Path state;
  SaveOptions saving;
  PageFile page;
  bool json = false;
};

// `interlock` hands each of these over to `interlock-neural`, which links libtorch.
struct TraceActions {
  std::function<void(const TraceRequest&)> synthesise;
  std::function<void(const TraceRequest&)> train;
  std::function<void(const TraceRequest&)> evaluate;
  std::function<void(const TraceRequest&)> monitor;  // With a model.
};

void add_trace_commands(Command program, const TraceActions& actions);

// Answers the lines of standard input to its end. Throws an InputError then if any was faulty.
void monitor_input(const Property& property, const TraceRequest& request, std::vector<Sensor> sensors = {});

// The same for the request's spec or formula.
void monitor_property(const TraceRequest& request);

}  // namespace interlock::cli
