#include "server/review/review_routes.h"

#include "base/option_checks.h"
#include "server/review/desk.h"

namespace interlock {
std::optional<std::string_view> review_page_file(std::string_view file);  // Embedded from page/.
}

namespace interlock::server {
namespace {

constexpr const char* kPolicy =
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

constexpr const char* kOpenSchema = R"({"type": "object", "required": ["report", "reviewed_by"],
  "properties": {"report": {"type": "integer"}, "reviewed_by": {"type": "string"}}})";
constexpr const char* kCheckSchema = R"({"type": "object", "required": ["labels"],
  "properties": {"labels": {"type": "array", "items": {"type": "string"}},
                 "keep": {"type": "array", "items": {"type": "string"}}}})";
constexpr const char* kDecisionSchema = R"({"type": "object", "required": ["report", "labels", "reviewed_by"],
  "properties": {"report": {"type": "integer"}, "labels": {"type": ["array", "null"], "items": {"type": "string"}},
                 "reviewed_by": {"type": "string"}, "after": {"type": "integer"}}})";
constexpr const char* kText = R"({"type": "string"})";

void add_page(Routes& routes) {
  const auto add = [&](const char* path, const char* file, const char* type) {
    const Reply reply{.body = std::string(review_page_file(file).value_or("")),
                      .type = fmt::format("{}; charset=utf-8", type),
                      .headers = {{"Content-Security-Policy", kPolicy}}};
    routes.push_back({.method = "GET",
                      .path = path,
                      .summary = fmt::format("The review page's {}", file),
                      .response = {kText, type},
                      .answer = [reply](const Call& /*call*/) { return Reply(reply); }});
  };
  add("/review", "index.html", "text/html");
  add("/review/style.css", "style.css", "text/css");
  add("/review/icon.svg", "icon.svg", "image/svg+xml");
  add("/review/api.js", "api.js", "text/javascript");
  add("/review/app.js", "app.js", "text/javascript");
  add("/review/view.js", "view.js", "text/javascript");
}

}  // namespace

void add_review_routes(Routes& routes, Service& service, const ReviewOptions& options) {
  require_within("random_share", options.random_share, 0, 1);
  require_within("max_upload", static_cast<double>(options.max_upload), 1, 1 << 30);
  if (service.texts.empty() || service.texts.front().model.reads_features)
    throw InputError("--review needs a model that reads the text of reports");

  add_page(routes);
  const auto desk = std::make_shared<ReviewDesk>(service, options);
  const auto add = [&](Reply (ReviewDesk::*answer)(const Call&), Route route) {
    route.answer = std::bind_front(answer, desk);
    routes.push_back(std::move(route));
  };
  add(&ReviewDesk::load, {.method = "POST",
                          .path = "/review/reports",
                          .summary = "Score a file of reports and add them to the queue",
                          .query = {{"name", "The file's name"},
                                    {"text", "The text columns, separated by semicolons"},
                                    {"id", "The id column"},
                                    {"sheet", "The worksheet"},
                                    {"separator", "The character between cells"},
                                    {"encoding", "Of text that is not UTF-8"}},
                          .request = {kText, "application/octet-stream"},
                          .max_body = options.max_upload,
                          .limit_option = "--max-upload",
                          .takes_turns = true});
  add(&ReviewDesk::queue, {.method = "GET",
                           .path = "/review/queue",
                           .summary = "Counts, the next reports to review and the latest decisions",
                           .query = {{"limit", "How many reports; 30 by default"}}});
  add(&ReviewDesk::open, {.method = "POST",
                          .path = "/review/open",
                          .summary = "A report with its suggestion and decisions; the queue then shows who has it open",
                          .request = {kOpenSchema}});
  add(&ReviewDesk::evidence, {.method = "GET",
                              .path = "/review/evidence",
                              .summary = "A report's text in passages, with the labels that each supports",
                              .query = {{"report", "Its number in the log"}}});
  add(&ReviewDesk::check, {.method = "POST",
                           .path = "/review/check",
                           .summary = "The rules that labels break, and the nearest labels that are allowed",
                           .request = {kCheckSchema}});
  add(&ReviewDesk::decide, {.method = "POST",
                            .path = "/review/decisions",
                            .summary = "Record a decision, or answer 409 if `after` is not the report's last one",
                            .request = {kDecisionSchema}});
  add(&ReviewDesk::download, {.method = "GET",
                              .path = "/review/export",
                              .summary = "The reviewed reports, as training data or as a spreadsheet",
                              .query = {{"format", "jsonl or csv"}},
                              .response = {kText, "application/x-ndjson"}});
}

}  // namespace interlock::server
