#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "data/reports/coded_rows.h"
#include "monitor/streams/monitor.h"
#include "server/options.h"
#include "server/routes.h"
#include "server/worker.h"
#include "text/decide/decider.h"
#include "text/explain/index.h"

namespace interlock::server {

// A text model as it is served. Score with `worker.predict(coder, texts)`, and use the rest inside `worker.run`.
struct ServedText {
  ServedText(std::string its_name, TextModel its_model, std::string_view enforce);
  ServedText(const ServedText&) = delete;
  ServedText& operator=(const ServedText&) = delete;

  const std::string name;
  const TextModel model;
  const Decider decider;
  const Coder coder;
  const std::unique_ptr<const RowFormat> format;  // Of `text predict`.
};

// A property as it is served, with its open streams.
struct ServedMonitor {
  // `sensors` are by variable, and are called on the worker.
  ServedMonitor(std::string its_name, const Property& property, const MonitorOptions& options,
                std::vector<Sensor> sensors = {});

  const std::string name;
  const std::vector<std::string> inputs;
  const bool perceives;
  std::mutex mutex;  // Guards the monitor.
  Monitor monitor;
  std::atomic<std::size_t> open_streams = 0;
};

// All that routes share. It is filled before the server starts.
struct Service {
  // Throws an InputError for a limit out of range.
  explicit Service(ServerOptions its_options);

  // The one that the call's `model` parameter names, which may be left out if there is only one. Throws a Refusal.
  const ServedText& text_for(const Call& call) const;
  ServedMonitor& monitor_for(const Call& call);

  const ServerOptions options;
  std::list<ServedText> texts;
  std::list<ServedMonitor> monitors;
  std::optional<ReportIndex> index;
  Worker worker;
};

// Throws a Refusal with 413 if a request has more `things` than --max-batch allows.
void check_batch(std::size_t count, std::size_t most, std::string_view things);

// The query of a route that calls `text_for` or `monitor_for`.
std::map<std::string, std::string> model_query();

// The parts of the API. The service must outlive the routes.
void add_text_routes(Routes& routes, Service& service);
void add_explain_routes(Routes& routes, Service& service);
void add_monitor_routes(Routes& routes, Service& service);

}  // namespace interlock::server
