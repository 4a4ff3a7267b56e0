#include "text/explain/explanation.h"

#include <nlohmann/json.hpp>

#include "base/names.h"
#include "base/option_checks.h"

namespace interlock {

ReportExplanation explain_report(const TextModel& model, const Decider& decider, const ReportIndex* index,
                                 std::string_view id, const std::string& text, const ExplainOptions& options) {
  require_within("sentences", options.sentences, 0, 48);
  require_within("similar", options.similar, 0, 1000);
  std::vector<bool> asked(model.labels.size());
  for (const std::string& name : options.also) {
    const std::optional<std::size_t> label = model.labels.find(name);
    if (!label) throw InputError("--also: no label is named \"{}\"{}", name, did_you_mean(name, model.labels.list()));
    asked[*label] = true;
  }
  Predictions answer = decider.predict({&text, 1});
  answer.changes.resize(1);
  const std::vector<RuleChange>& changes = answer.changes.front();

  ReportExplanation explanation;
  for (std::size_t label = 0; label < model.labels.size(); ++label) {
    LabelExplanation own{label, answer.scores(0, label), answer.labels(0, label) == Truth::yes};
    if (const auto change = std::ranges::find(changes, label, &RuleChange::label); change != changes.end())
      own.rules = change->rules;
    if (own.predicted || !own.rules.empty() || asked[label]) explanation.labels.push_back(std::move(own));
  }
  std::ranges::stable_sort(explanation.labels, std::greater(),
                           [](const LabelExplanation& own) { return std::pair(own.predicted, own.score); });
  std::vector<std::size_t> labels(explanation.labels.size());
  std::ranges::transform(explanation.labels, labels.begin(), &LabelExplanation::label);
  std::vector<std::vector<Support>> evidence = find_evidence(model, text, labels, options.sentences);
  for (std::size_t i = 0; i < labels.size(); ++i) explanation.labels[i].evidence = std::move(evidence[i]);
  if (index != nullptr) explanation.similar = index->similar(id, text, options.similar);
  return explanation;
}

Json explanation_json(const ReportExplanation& explanation, const TextModel& model, std::string_view text) {
  Json json{{"labels", Json::array()}, {"other_labels", Json::array()}, {"similar", Json::array()}};
  for (const LabelExplanation& own : explanation.labels) {
    Json sentences = Json::array();
    for (const auto& [sentence, weight] : own.evidence) {
      sentences.push_back(
          {{"text", sentence.in(text)}, {"begin", sentence.begin}, {"end", sentence.end}, {"weight", weight}});
    }
    json[own.predicted ? "labels" : "other_labels"].push_back({{"label", model.labels[own.label]},
                                                               {"score", own.score},
                                                               {"threshold", model.thresholds[own.label]},
                                                               {"rules", own.rules},
                                                               {"sentences", sentences}});
  }
  for (const auto& [report, similarity] : explanation.similar) {
    json["similar"].push_back(
        {{"id", report.id}, {"similarity", similarity}, {"labels", report.labels}, {"opening", report.opening}});
  }
  return json;
}

}  // namespace interlock
