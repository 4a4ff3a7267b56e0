#pragma once

#include "cli/formula_input.h"
#include "monitor/streams/monitor.h"

namespace interlock::cli {

// A property, with what it refers to. It must outlive its Monitor.
struct MonitoredProperty {
  explicit MonitoredProperty(Property of_formula) : property(std::move(of_formula)) {}
  explicit MonitoredProperty(Automaton automaton, const Prior& prior = {})
      : filter(std::make_shared<Filter>(std::move(automaton), prior)), property(*filter) {}

  std::shared_ptr<const Filter> filter;
  Property property;
  std::vector<Sensor> sensors;  // A trace model's. They own the model, and open any path.
};

// The property of the spec, or of the formula if `spec` is empty.
MonitoredProperty monitored_property(const Path& spec, const FormulaInput& formula, const MonitorOptions& options);

}  // namespace interlock::cli
