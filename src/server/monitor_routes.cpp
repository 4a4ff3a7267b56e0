#include <nlohmann/json.hpp>

#include "server/service.h"

namespace interlock::server {
namespace {

constexpr const char* kSteps = R"({
  "type": "object", "required": ["stream"], "additionalProperties": false,
  "properties": {
    "stream": {"type": "string", "description": "A new name opens a stream."},
    "steps": {"type": "array", "items": {
      "type": "object", "required": ["values"], "description": "A line of `trace monitor`, less `stream` and `end`.",
      "properties": {"values": {"type": "object"}, "time": {"type": ["string", "number"]}}}},
    "end": {"type": "boolean", "description": "Close the stream after these steps."}},
  "examples": [{"stream": "pump-1", "steps": [{"values": {"alarm": 0.9, "reset": false}}]}]})";

constexpr const char* kAnswers = R"({
  "type": "object", "required": ["answers"],
  "properties": {"answers": {"type": "array", "items": {
    "type": "object", "required": ["stream", "step", "probability", "verdict", "verdicts"],
    "description": "A line of `trace monitor`.",
    "properties": {
      "stream": {"type": "string"}, "step": {"type": "integer"}, "probability": {"type": "number"},
      "verdict": {"enum": ["violated", "satisfied", "currently_violated", "currently_satisfied"]},
      "verdicts": {"type": "object", "additionalProperties": {"type": "number"}},
      "obligation": {"type": "string"}, "violation": {"type": "object"}, "end": {"type": "boolean"},
      "error": {"type": "string", "description": "Why a value counted as missing. The step was taken."}}}}}})";

// A request as a monitor's input. All of it is checked first, so that a refused request takes no step.
struct StreamInput {
  std::string stream;
  std::size_t steps = 0;
  std::string lines;
};

StreamInput read_steps(const Call& call, const Service& service) {
  const Json body = call.json();
  const Json stream = body.value("stream", Json());
  const Json end = body.value("end", Json(false));
  Json steps = body.value("steps", Json::array());
  if (!stream.is_string() || stream.dump().size() > Line::kMaxStreamBytes)
    throw InputError("\"stream\" must be a string of under {} bytes", Line::kMaxStreamBytes - 1);
  const std::size_t known_keys = 1 + body.count("steps") + body.count("end");
  if (!steps.is_array() || !end.is_boolean() || body.size() > known_keys || (steps.empty() && !end.get<bool>()))
    throw InputError(R"(the body must have the form {{"stream": "...", "steps": [{{"values": {{}}}}], "end": false}})");
  check_batch(steps.size(), service.options.max_batch, "steps");

  StreamInput input{stream, steps.size()};
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (!steps[i].contains("values") || !steps[i]["values"].is_object() || steps[i].contains("end") ||
        steps[i].contains("stream")) {
      throw InputError(R"(steps[{}] must have an object under "values", and no "stream" or "end")", i);
    }
  }
  if (steps.empty()) steps.push_back(Json::object());
  steps.back()["end"] = end;
  for (Json& step : steps) {
    step["stream"] = stream;
    const std::string line = step.dump();
    if (line.size() > Monitor::kMaxLineBytes)
      throw Refusal(413, "a step is over the limit of {} MiB", Monitor::kMaxLineBytes >> 20);
    input.lines.append(line) += '\n';
  }
  return input;
}

std::string advance(ServedMonitor& served, const StreamInput& input) {
  const std::scoped_lock lock(served.mutex);
  Monitor& monitor = served.monitor;
  if (!monitor.is_open(input.stream)) {
    if (input.steps == 0) throw Refusal(404, "this stream is not open, so it cannot end");
    if (monitor.is_full()) {
      throw Refusal(429, R"({} streams are open; end one with "end": true, or raise --max-streams)",
                    monitor.open_streams());
    }
  }
  std::string lines;
  monitor.feed(input.lines, lines);
  served.open_streams = monitor.open_streams();
  return lines;
}

Reply answer_monitor(Service& service, const Call& call) {
  ServedMonitor& served = service.monitor_for(call);
  const StreamInput input = read_steps(call, service);
  std::string lines;
  const auto work = [&] { lines = advance(served, input); };
  // A step that needs no network takes microseconds, and must not wait behind a batch of reports.
  served.perceives ? service.worker.run(input.steps, work) : work();

  Json answers = Json::array();
  for (std::string_view rest = lines; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1)) {
    answers.push_back(Json::parse(rest.substr(0, rest.find('\n'))));
    answers.back().erase("line");  // It counts every client's lines.
  }
  return json_reply({{"answers", answers}});
}

}  // namespace

void add_monitor_routes(Routes& routes, Service& service) {
  routes.push_back({.method = "POST",
                    .path = "/v1/monitor",
                    .summary = "Advance a stream by some steps, and get the verdicts after each",
                    .query = model_query(),
                    .request = {kSteps},
                    .response = {kAnswers},
                    .answer = std::bind_front(answer_monitor, std::ref(service))});
}

}  // namespace interlock::server
