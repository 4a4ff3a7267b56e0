#include "server/review/desk.h"

#include <charconv>
#include <nlohmann/json.hpp>
#include <numeric>

#include "data/reports/label_cells.h"
#include "server/review/taking_turns.h"
#include "server/review/upload.h"
#include "text/explain/evidence.h"
#include "text/review/export.h"
#include "text/review/queue.h"

namespace interlock::server {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t kMaxName = 200;
constexpr std::size_t kMaxClaims = 256;
constexpr std::chrono::minutes kClaimTime{10};
constexpr std::size_t kRecent = 8;

template <class T>
T field(const Json& body, const char* key, const char* kind) {
  try {
    if (!std::is_integral_v<T> || body.at(key).is_number_integer()) return body.at(key).get<T>();
  } catch (const Json::exception&) {  // NOLINT(bugprone-empty-catch): the library's message may quote the body.
  }
  throw InputError("\"{}\" must be {}", key, kind);
}

std::int64_t number_in(const Call& call, const char* key, std::int64_t absent) {
  const std::string text = call.parameter(key);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), absent);
  if (!text.empty() && (error != std::errc() || end != text.data() + text.size()))
    throw InputError("the parameter \"{}\" must be a whole number", key);
  return absent;
}

Json json_of(const LoggedReport& report) {
  return {{"report", report.number},      {"id", report.id},
          {"source", report.source},      {"sample", report.triage.sample()},
          {"doubt", report.triage.doubt}, {"broken_rules", report.triage.broken_rules}};
}

Json json_of(const ReviewDecision& decision) {
  return {{"decision", decision.number},
          {"labels", decision.labels ? Json(*decision.labels) : Json()},
          {"reviewed_by", decision.reviewed_by},
          {"reviewed_at", decision.reviewed_at}};
}

// The whole text in pieces, so that a client needs no offsets: its strings may not count bytes.
Json passages_of(std::string_view text, const std::vector<std::vector<Support>>& evidence, const LabelNames& names) {
  std::map<Sentence, Json> supported;
  for (std::size_t label = 0; label < evidence.size(); ++label) {
    for (const auto& [sentence, weight] : evidence[label])
      supported[sentence].push_back({{"label", names[label]}, {"weight", weight}});
  }
  Json passages = Json::array();
  std::size_t done = 0;
  const auto add = [&](std::size_t end, const Json& supports) {
    if (end > done) passages.push_back({{"text", text.substr(done, end - done)}, {"supports", supports}});
    done = std::max(done, end);
  };
  for (const auto& [sentence, supports] : supported) {
    add(sentence.begin, Json::array());
    add(sentence.end, supports);
  }
  add(text.size(), Json::array());
  return passages;
}

}  // namespace

ReviewDesk::ReviewDesk(Service& service, const ReviewOptions& options)
    : worker_(service.worker),
      text_(service.texts.front()),
      explained_(taking_turns(text_.model, worker_)),
      random_share_(options.random_share),
      rules_(text_.model.rules, text_.model.labels, text_.model.program),
      log_(options.review, text_.model.labels) {}

Reply ReviewDesk::load(const Call& call) {
  const std::string name = call.parameter("name").empty() ? "upload" : call.parameter("name").substr(0, kMaxName);
  const ReadOptions options{.text = split_list(call.parameter("text"), ";"),
                            .id = call.parameter("id"),
                            .table = {call.parameter("sheet"), call.parameter("separator"), call.parameter("encoding")},
                            .usual_text = text_.model.text_columns};
  const Reports reports = read_upload(call.body, name, options);
  const Coder queued{.predict = [&](std::span<const std::string> texts) {
    return worker_.predict(text_.coder, {texts.begin(), texts.end()}, Worker::WhenFull::join);
  }};
  const auto [added, known, without_text] = enqueue(log_, reports, queued, rules_, {name, random_share_});
  return json_reply({{"added", added}, {"known", known}, {"without_text", without_text}, {"notes", reports.notes}});
}

Reply ReviewDesk::queue(const Call& call) {
  const std::int64_t limit = number_in(call, "limit", 30);
  if (limit < 0 || limit > 1000) throw InputError("the parameter \"limit\" must be from 0 to 1000");
  Json waiting = Json::array();
  for (const LoggedReport& report : review_queue(log_, limit))
    waiting.emplace_back(json_of(report))["open_by"] = claimant(report.number);
  Json recent = Json::array();
  for (const auto& [report, decision] : log_.reviewed(kRecent)) {
    Json& entry = recent.emplace_back(json_of(report));
    entry.update(json_of(decision));
    entry["corrected"] = decision.labels != decision.suggested;
  }
  return json_reply({{"counts", to_json(log_.counts())}, {"queue", waiting}, {"recent", recent}});
}

Reply ReviewDesk::open(const Call& call) {
  const Json body = call.json();
  const LoggedReport report = require_report(field<std::int64_t>(body, "report", "a whole number"));
  claim(field<std::string>(body, "reviewed_by", "a name").substr(0, kMaxName), report.number);
  const Predictions answer = worker_.predict(text_.coder, {report.text});
  const LabelNames& names = rules_.names();

  Json shown = json_of(report);
  shown["text"] = report.text;
  shown["doubt"] = expected_mistakes(answer.scores.row(0), answer.labels.row(0));
  shown["suggested"] = rules_.names_in(answer.labels.row(0));
  shown["scores"] = shown["rule_changes"] = shown["decisions"] = Json::array();
  for (std::size_t i = 0; i < names.size(); ++i) {
    shown["scores"].push_back(
        {{"label", names[i]}, {"score", answer.scores(0, i)}, {"threshold", text_.model.thresholds[i]}});
  }
  for (const std::vector<RuleChange>& changes : answer.changes) {
    for (const auto& [label, rules] : changes)
      shown["rule_changes"].push_back({{"label", names[label]}, {"rules", rules}});
  }
  for (const ReviewDecision& decision : log_.history(report.number)) shown["decisions"].push_back(json_of(decision));
  return json_reply(shown);
}

Reply ReviewDesk::evidence(const Call& call) {
  constexpr std::size_t kSentences = 2;  // For each label. With more, most of a report would be marked.
  const LoggedReport report = require_report(number_in(call, "report", 0));
  std::vector<std::size_t> labels(rules_.names().size());
  std::iota(labels.begin(), labels.end(), 0);
  const auto found = find_evidence(explained_, report.text, labels, kSentences);
  return json_reply({{"passages", passages_of(report.text, found, rules_.names())}});
}

Reply ReviewDesk::check(const Call& call) {
  const Json body = call.json();
  const Names keep = body.contains("keep") ? field<Names>(body, "keep", "a list of names") : Names();
  const RuleBook::Verdict verdict = rules_.judge(rules_.row_of(field<Names>(body, "labels", "a list of names")), keep);
  Json broken = Json::array();
  for (const Rule& rule : verdict.broken) broken.push_back({{"rule", to_string(rule)}, {"hard", rule.hard()}});
  return json_reply(
      {{"allowed", verdict.is_allowed}, {"broken", broken}, {"nearest", rules_.names_in(verdict.nearest)}});
}

Reply ReviewDesk::decide(const Call& call) {
  const Json body = call.json();
  const LoggedReport report = require_report(field<std::int64_t>(body, "report", "a whole number"));
  const std::int64_t after = body.contains("after") ? field<std::int64_t>(body, "after", "a whole number") : 0;
  ReviewDecision decision{.report = report.number, .reviewed_by = field<std::string>(body, "reviewed_by", "a name")};
  if (!body.contains("labels") || !body.at("labels").is_null()) {
    const std::vector<Truth> labels = rules_.row_of(field<Names>(body, "labels", "a list of names, or null"));
    rules_.require_allowed(labels);
    decision.labels = rules_.names_in(labels);
    decision.suggested = rules_.names_in(worker_.predict(text_.coder, {report.text}).labels.row(0));
  }
  if (const std::optional<ReviewDecision> recorded = log_.record(decision, after))
    return json_reply(json_of(*recorded));
  const std::vector<ReviewDecision> history = log_.history(report.number);
  if (history.empty()) throw InputError("\"after\" must be 0 for a report without a decision");
  throw Refusal(409, "{} has decided on this report meanwhile", history.back().reviewed_by);
}

Reply ReviewDesk::download(const Call& call) {
  const std::string format = call.parameter("format").empty() ? "jsonl" : call.parameter("format");
  if (format != "csv" && format != "jsonl") throw InputError("the parameter \"format\" must be csv or jsonl");
  const std::string name = "reviewed." + format;
  return {.body = export_reviews(log_, export_format(name)).bytes,
          .type = format == "csv" ? "text/csv; charset=utf-8" : "application/x-ndjson",
          .headers = {{"Content-Disposition", "attachment; filename=" + name}}};
}

LoggedReport ReviewDesk::require_report(std::int64_t number) const {
  std::optional<LoggedReport> report = log_.find(number);
  if (!report) throw Refusal(404, "the log has no report number {}", number);
  return std::move(*report);
}

void ReviewDesk::claim(std::string reviewer, std::int64_t report) {
  const std::scoped_lock lock(claiming_);
  std::erase_if(claims_, [&](const Claim& held) { return held.reviewer == reviewer; });
  if (claims_.size() == kMaxClaims) claims_.erase(claims_.begin());
  claims_.push_back({std::move(reviewer), report, std::chrono::steady_clock::now()});
}

std::string ReviewDesk::claimant(std::int64_t report) {
  const std::scoped_lock lock(claiming_);
  std::erase_if(claims_, [](const Claim& held) { return std::chrono::steady_clock::now() - held.since > kClaimTime; });
  const auto held = std::ranges::find(claims_, report, &Claim::report);
  return held == claims_.end() ? "" : held->reviewer;
}

}  // namespace interlock::server
