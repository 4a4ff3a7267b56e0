#include "server/server.h"

#include <nlohmann/json.hpp>

#include "base/stopwatch.h"
#include "server/openapi.h"

namespace interlock::server {
namespace {

constexpr const char* kModels = R"({
  "type": "object", "required": ["models", "limits"],
  "properties": {
    "models": {"type": "array", "items": {"type": "object", "required": ["name", "kind"], "properties": {
      "name": {"type": "string"}, "kind": {"enum": ["text", "monitor"]},
      "thresholds": {"type": "object", "description": "By label.", "additionalProperties": {"type": "number"}},
      "inputs": {"type": "array", "items": {"type": "string"}}, "open_streams": {"type": "integer"}}}},
    "limits": {"type": "object", "additionalProperties": {"type": "integer"}}}})";

Json models_json(const Service& service) {
  Json models = Json::array();
  for (const ServedText& served : service.texts) {
    Json thresholds;
    for (std::size_t i = 0; i < served.model.labels.size(); ++i)
      thresholds[served.model.labels[i]] = served.model.thresholds[i];
    models.push_back({{"name", served.name}, {"kind", "text"}, {"thresholds", thresholds}});
  }
  for (const ServedMonitor& served : service.monitors) {
    models.push_back({{"name", served.name},
                      {"kind", "monitor"},
                      {"inputs", served.inputs},
                      {"open_streams", served.open_streams.load()}});
  }
  return {{"models", models},
          {"limits", {{"max_body", service.options.max_body}, {"max_batch", service.options.max_batch}}}};
}

}  // namespace

ApiServer::ApiServer(Service& service, Progress progress)
    : service_(service), progress_(std::move(progress)), gatekeeper_(service.options), listener_(service.options) {}

std::string ApiServer::url() const {
  std::string host = listener_.endpoint().address;
  if (host == "0.0.0.0" || host == "::") host = "localhost";
  return fmt::format("http://{}:{}", host.find(':') == std::string::npos ? host : '[' + host + ']', port());
}

void ApiServer::run(Routes routes, const std::function<bool()>& stopping) {
  add_own_routes(routes);
  listener_.run([&](Call& call, const auto& read_body) { return respond(routes, call, read_body); }, stopping);
}

void ApiServer::add_own_routes(Routes& routes) {
  routes.push_back({.method = "GET",
                    .path = "/v1/models",
                    .summary = "List the models and monitors",
                    .response = {kModels},
                    .answer = [this](const Call& /*call*/) { return json_reply(models_json(service_)); }});
  routes.push_back({.method = "GET",
                    .path = "/health",
                    .summary = "Answers once the models are loaded",
                    .response = {R"({"type": "object", "properties": {"status": {"const": "ok"}}})"},
                    .needs_token = false,
                    .answer = [](const Call& /*call*/) { return json_reply({{"status", "ok"}}); }});
  routes.push_back({.method = "GET",
                    .path = "/metrics",
                    .summary = "Metrics for Prometheus",
                    .response = {R"({"type": "string"})", "text/plain"},
                    .answer = [this](const Call& /*call*/) {
                      return Reply{metrics_.text(service_, listener_), "text/plain; version=0.0.4; charset=utf-8"};
                    }});
  routes.push_back({.method = "GET", .path = "/openapi.json", .summary = "This document"});
  routes.back().answer = [document = json_reply(openapi_document(routes, gatekeeper_.has_token()))](
                             const Call& /*call*/) { return document; };
}

Reply ApiServer::respond(const Routes& routes, Call& call, const std::function<void(std::size_t)>& read_body) {
  const Stopwatch watch;
  std::string name = "none";
  Reply reply;
  try {
    gatekeeper_.check_site(call);
    const Route& route = find_route(routes, call);
    name = route.path;
    if (route.needs_token) gatekeeper_.check_token(call);
    std::unique_lock turn(turn_, std::defer_lock);
    if (route.takes_turns && !turn.try_lock())
      throw Refusal(429, "another file is being loaded; try again when it is done");
    try {
      read_body(route.max_body > 0 ? route.max_body : service_.options.max_body);
    } catch (const Refusal& refusal) {
      if (refusal.status() != 413) throw;
      throw Refusal(413, "{}; see {}", refusal.what(), route.limit_option);
    }
    reply = route.answer(call);
  } catch (const Refusal& refusal) {
    reply = error_reply(refusal.status(), refusal.what());
  } catch (const InputError& error) {
    reply = error_reply(400, error.what());
  } catch (const Json::exception& /*error*/) {  // Its message may quote the body.
    reply = error_reply(400, "the body lacks a key, or has a value of the wrong type; see /openapi.json");
  } catch (const std::exception& error) {
    progress_.note(fmt::format("{} failed: {}", name, error.what()));
    reply = error_reply(500, "the server failed, and its log says why");
  }
  metrics_.record(name, reply.status, watch.seconds());
  return reply;
}

}  // namespace interlock::server
