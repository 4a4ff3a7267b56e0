#include <nlohmann/json.hpp>

#include "trace/evaluate/evaluate.h"

namespace interlock {

Json evaluation_json(const TraceEvaluation& evaluation) {
  Json json;
  evaluation.accuracy.each([&](const char* stage, const std::optional<Accuracy>& accuracy) {
    json[stage] = accuracy ? Json(accuracy->estimate.value) : Json();
  });
  evaluation.accuracy.each([&](const char* stage, const std::optional<Accuracy>& accuracy) {
    json["intervals"][stage] = accuracy ? Json{accuracy->estimate.low, accuracy->estimate.high} : Json();
    json["random"][stage] = accuracy ? Json(accuracy->random) : Json();
    json["majority"][stage] = accuracy ? Json(accuracy->majority) : Json();
  });
  json["violations"] = evaluation.violations;
  json["missed_violations"] = evaluation.missed_violations;
  json["compliant"] = evaluation.compliant;
  json["false_alarms"] = evaluation.false_alarms;
  const auto of = [](const Reliability& reliability) {
    return reliability.empty() ? Json()
                               : Json{{"error", reliability.calibration_error()}, {"brier", reliability.brier()}};
  };
  json["calibration"] = {{"ic", of(evaluation.of_stimuli)}, {"sc", of(evaluation.of_sequences)}};
  json["indistinguishable"] = evaluation.alike;
  json["renamed"] = Json::object();
  for (const auto& [name, as] : evaluation.renamed) json["renamed"][name] = as;
  json["open_predicates"] = evaluation.open_predicates;
  for (const TraceEvaluation::Answer& answer : evaluation.answers) {
    json["sequences"].push_back({{"id", answer.id},
                                 {"probability", answer.probability},
                                 {"verdict", to_string(answer.verdict)},
                                 {"violated_at", answer.violated_at ? Json(*answer.violated_at) : Json()},
                                 {"accepted", answer.accepted == kUnknown ? Json() : Json(answer.accepted == 1)}});
  }
  return json;
}

}  // namespace interlock
