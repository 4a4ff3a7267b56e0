
#include "server/report_batch.h"

namespace interlock::server {
namespace {

constexpr const char* kPredictions = R"({
  "type": "object", "required": ["predictions"],
  "properties": {"predictions": {"type": "array", "items": {
    "type": "object", "required": ["id", "labels", "scores"],
    "description": "A row of `text predict`. A report with no text has null labels and scores.",
    "properties": {
      "id": {"type": ["string", "number"]},
      "labels": {"type": ["array", "null"], "items": {"type": "string"}},
      "scores": {"type": ["object", "null"], "additionalProperties": {"type": "number"}},
      "rule_changes": {"type": "array", "items": {"type": "object", "properties": {
        "label": {"type": "string"}, "change": {"enum": ["added", "removed"]},
        "rules": {"type": "array", "items": {"type": "string"}}}}}}}}}})";

Reply answer_predict(Service& service, const Call& call) {
  const ServedText& served = service.text_for(call);
  const Coder& coder = served.coder;
  ReportBatch batch = read_batch(call, service.options.max_batch);
  const Predictions answers = service.worker.predict(coder, std::move(batch.texts));

  std::string body = R"({"predictions":[)";
  for (const ReportBatch::Entry& entry : batch.entries) {
    std::optional<Answer> answer;
    if (entry.text) {
      answer = {answers.scores.row(*entry.text), answers.labels.row(*entry.text)};
      if (coder.applies_rules) answer->changes = answers.changes[*entry.text];
    }
    body.append(body.back() == '[' ? R"({"id":)" : R"(,{"id":)")
        .append(entry.id)
        .append(served.format->end_row(answer));
  }
  return {std::move(body) + "]}\n"};
}

}  // namespace

void add_text_routes(Routes& routes, Service& service) {
  routes.push_back({.method = "POST",
                    .path = "/v1/predict",
                    .summary = "Code reports",
                    .query = model_query(),
                    .request = {ReportBatch::kSchema},
                    .response = {kPredictions},
                    .answer = std::bind_front(answer_predict, std::ref(service))});
}

}  // namespace interlock::server
