#include "server/service.h"

#include <fmt/ranges.h>

#include <ranges>

#include "base/option_checks.h"
#include "monitor/check/codebook.h"

namespace interlock::server {
namespace {

auto& chosen(auto& served, const Call& call, std::string_view kind) {
  const std::string name = call.parameter("model");
  for (auto& one : served) {
    if (one.name == name || (name.empty() && served.size() == 1)) return one;
  }
  if (served.empty()) throw Refusal(404, "this server has no {}", kind);
  throw Refusal(name.empty() ? 400 : 404, "name a {} with ?model=; there are: {}", kind,
                fmt::join(served | std::views::transform([](const auto& one) { return one.name; }), ", "));
}

}  // namespace

ServedText::ServedText(std::string its_name, TextModel its_model, std::string_view enforce)
    : name(std::move(its_name)),
      model(std::move(its_model)),
      decider(model, enforce),
      coder{model.labels, [this](std::span<const std::string> texts) { return decider.predict(texts); },
            decider.applies_rules()},
      format(json_lines_format(model.labels.list(), decider.applies_rules())) {
  if (model.reads_features) throw InputError(Location{name}, "this model reads ARFF features, and a server takes text");
}

ServedMonitor::ServedMonitor(std::string its_name, const Property& property, const MonitorOptions& options,
                             std::vector<Sensor> sensors)
    : name(std::move(its_name)),
      inputs(Codebook(property, options.watching.noise).names()),
      perceives(!sensors.empty()),
      monitor(property, options, {}, std::move(sensors)) {}

Service::Service(ServerOptions its_options) : options(std::move(its_options)), worker(options.max_queue) {
  require_within("port", options.port, 0, 65535);
  require_within("max-body", options.max_body, 1, 1 << 30);
  require_within("max-batch", options.max_batch, 1, 1 << 20);
  require_within("max-queue", options.max_queue, 1, 1 << 24);
  require_within("max-connections", options.max_connections, 1, 10'000);
}

const ServedText& Service::text_for(const Call& call) const { return chosen(texts, call, "text model"); }
ServedMonitor& Service::monitor_for(const Call& call) { return chosen(monitors, call, "monitor"); }

void check_batch(std::size_t count, std::size_t most, std::string_view things) {
  if (count > most) throw Refusal(413, "a request may have {} {}; send fewer, or raise --max-batch", most, things);
}

std::map<std::string, std::string> model_query() {
  return {{"model", "A name from /v1/models. It may be left out if the server has only one of that kind."}};
}

}  // namespace interlock::server
