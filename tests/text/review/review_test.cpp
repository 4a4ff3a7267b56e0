#include "data/reports/label_cells.h"
#include "data/tables/writing.h"
#include "support/commands.h"
#include "text/review/export.h"
#include "text/review/queue.h"

namespace interlock::test {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

const LabelNames kLabels({"Fire", "Smoke", "Conflict, Critical"});

// A text is its own scores: three digits, in tenths, and then anything.
Predictions read_scores(std::span<const std::string> texts) {
  Predictions answers{Matrix<float>(texts.size(), 3), LabelMatrix(texts.size(), 3)};
  for (std::size_t row = 0; row < texts.size(); ++row) {
    for (std::size_t i = 0; i < 3; ++i) {
      answers.scores(row, i) = static_cast<float>(texts[row][i] - '0') / 10;
      answers.labels(row, i) = texts[row][i] >= '5' ? Truth::yes : Truth::no;
    }
  }
  return answers;
}

struct Fixture {
  Scratch scratch;
  Path path = scratch / "review.db";
  ReviewLog log{path, kLabels};
  RuleBook rules{parse_rules("0.7: Fire -> Smoke\n", "test.rules"), kLabels};

  Intake add(const Names& texts, double random_share = 0) {
    return enqueue(log, {.ids = texts, .texts = texts}, {kLabels, read_scores}, rules, {"new.csv", random_share});
  }
  auto decide(std::int64_t report, std::optional<Names> labels, std::int64_t after = 0, const char* by = "Ada") {
    return log.record({.report = report, .labels = std::move(labels), .suggested = {"Fire"}, .reviewed_by = by}, after);
  }
  Names queue() const {
    Names ids;
    for (const LoggedReport& report : review_queue(log, 1000)) ids.push_back(report.id);
    return ids;
  }
};

TEST_CASE_FIXTURE(Fixture, "the queue is ordered by doubt and broken rules and holds each report once") {
  const Intake first = add({"000", "444", "", "900", "090", "040"});
  CHECK(first.added == 5);
  CHECK(first.without_text == 1);
  CHECK(queue() == Names{"444", "900", "040", "090", "000"});
  CHECK(log.find(3).value_or(LoggedReport()).triage.broken_rules == 1);

  CHECK(decide(2, Names{}));
  const Intake again = add({"444", "090", "030"});
  CHECK(again.added == 1);
  CHECK(again.known == 2);
  CHECK(queue() == Names{"900", "040", "030", "090", "000"});
}

TEST_CASE_FIXTURE(Fixture, "the random sample is spread through the queue and ignores doubt") {
  Names texts;
  for (int i = 0; i < 1000; ++i) texts.push_back(fmt::format("0{}0 report {}", i % 5, i));
  add(texts, 0.2);
  const auto drawn = static_cast<double>(log.counts().random.reports);
  CHECK(std::abs(drawn - 200) < 40);

  const std::vector<LoggedReport> queue = review_queue(log, 250);
  double seen = 0, doubt = 0;
  for (std::size_t i = 0; i < queue.size(); ++i) {
    seen += queue[i].triage.is_random ? 1 : 0;
    doubt += queue[i].triage.is_random ? queue[i].triage.doubt : 0;
    CHECK(std::abs(seen - (i + 1) * drawn / 1000) <= 1);
  }
  CHECK(std::abs(doubt / seen - 0.2) < 0.06);  // The mean of all; the others so far have 0.3 or 0.4.

  for (std::size_t i = 0; i < 12; ++i) {
    CHECK(review_queue(log, 1).at(0).number == queue[i].number);
    decide(queue[i].number, Names{});
  }
}

TEST_CASE_FIXTURE(Fixture, "decisions are only added and the last one stands") {
  add({"900", "000"});
  const ReviewDecision first = decide(1, Names{"Fire"}).value_or(ReviewDecision());
  CHECK(first.reviewed_at.ends_with('Z'));
  CHECK(log.counts().doubtful.corrected == 0);
  CHECK_FALSE(decide(1, Names{"Smoke"}, 0, "Bo"));  // Who has not seen Ada's.
  CHECK(decide(1, Names{"Smoke"}, first.number, " Bo "));
  CHECK(log.counts().doubtful.corrected == 1);
  CHECK(ReviewLog(path).reviewed().at(0).decision.reviewed_by == "Bo");

  CHECK(decide(1, std::nullopt, 2));
  CHECK(log.reviewed().empty());
  CHECK(queue() == Names{"900", "000"});
  CHECK(log.history(1).size() == 3);

  CHECK_REFUSED(decide(7, Names{}), "no report number 7");
  CHECK_REFUSED(decide(2, Names{}, 0, " "), "reviewer's name");
  for (const char* change : {"DELETE FROM decisions", "UPDATE decisions SET reviewed_by = 'Eve'"})
    CHECK_THROWS_WITH(Database(path).execute(change), doctest::Contains("append-only"));
}

TEST_CASE_FIXTURE(Fixture, "a log is private and no other file is taken for one") {
  CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK_REFUSED(ReviewLog(path, LabelNames({"Fire", "Smoke"})), "only the log has the label \"Conflict, Critical\"");
  const Path table = scratch.write("reports.csv", "id,text\n1,a report that is longer than a header\n");
  CHECK_REFUSED(ReviewLog(table, kLabels), "cannot be read as a review log");
  CHECK(read_file(table).starts_with("id,text"));
  Database(scratch.write("other.db", "")).execute("CREATE TABLE parts (name)");
  CHECK_REFUSED(ReviewLog(scratch / "other.db", kLabels), "is not a review log");
  CHECK_REFUSED(ReviewLog(scratch.write("cut.db", read_file(path).substr(0, 5000))).counts(), "malformed");
  CHECK_REFUSED(ReviewLog(scratch / "no/log.db", kLabels), "cannot write");
  check_refused({"review", "status", scratch / "absent.db"}, "No such file");
  CHECK_FALSE(fs::exists(scratch / "absent.db"));
  Database(path).execute("PRAGMA user_version = 2");
  CHECK_REFUSED(ReviewLog(path), "version 2");
}

TEST_CASE("hard rules and a program refuse labels and offer the nearest that they allow") {
  const RuleBook rules(parse_rules("Fire -> Smoke\n0.5: Smoke -> Fire\n", "test.rules"), kLabels);
  const std::vector<Truth> fire = rules.row_of(Names{"fire"});
  CHECK_REFUSED(rules.require_allowed(fire), R"(hard rule "Fire" -> "Smoke")");
  CHECK(rules.names_in(rules.judge(fire, Names{"Fire"}).nearest) == Names{"Fire", "Smoke"});
  CHECK(rules.names_in(rules.judge(fire, Names{"Smoke"}).nearest).empty());
  const RuleBook::Verdict smoke = rules.judge(rules.row_of(Names{"Smoke"}));
  CHECK(smoke.is_allowed);
  CHECK(smoke.broken.size() == 1);
  CHECK_REFUSED(rules.row_of(Names{"Smoek"}), "did you mean \"Smoke\"");

  const Scratch scratch;
  const RuleBook strict({}, kLabels, read_program(scratch.write("a.lp", ":- holds(\"Fire\").\n"), kLabels));
  CHECK_REFUSED(strict.require_allowed(fire), "ASP program");
}

TEST_CASE_FIXTURE(Fixture, "an export holds only reviewed reports and reads back as training data") {
  add({"900 \"quoted\",\nand more", "990 waiting", "000 none"});
  decide(1, Names{"Conflict, Critical"});
  decide(3, Names{});
  for (const char* name : {"out.csv", "out.jsonl"}) {
    CHECK(json_of({"review", "export", path, "-o", scratch / name})["documents"] == 2);
    const Reports reports = read_reports({scratch / name}, {}, {.text = true, .labels = true, .truth = true});
    CHECK(reports.texts == Names{"900 \"quoted\",\nand more", "000 none"});
    CHECK(reports.names.list() == Names{"Conflict, Critical", "Fire", "Smoke"});
    CHECK(count_by_label(reports.labels, Truth::no) == std::vector<std::size_t>{1, 2, 2});
  }
  check_refused({"review", "export", path, "-o", scratch / "out.txt"}, ".jsonl or .csv");
  check_refused({"review", "export", path, "-o", path}, "review.db");
  CHECK(json_of({"review", "status", path})["corrected"] == 2);
}

TEST_CASE("a log of version 1 opens") {
  const Scratch scratch;
  const Path path = scratch.write("log.db", read_file(source_root() / "tests/text/review/version-1.db"));
  const ReviewLog log(path, kLabels);
  CHECK(review_queue(log, 10).at(0).id == "A3");
  CHECK(log.history(1).size() == 2);
  std::vector<std::string> offered = kLabels.list();
  std::ranges::sort(offered);
  CHECK(export_reviews(log, ExportFormat::csv).bytes ==
        fmt::format("\uFEFFid,text,labels,reviewed_by,reviewed_at,sample,model_labels\n"
                    "A1,The galley filled with smoke.,\"Fire; Smoke\",Bo,2026-03-02T09:30:00Z,doubtful,{0}\n"
                    "A2,'=1+1,,'@Ada,2026-03-02T09:31:00Z,random,{0}\n",
                    csv_cell(list_text(offered))));
  CHECK(export_reviews(log, ExportFormat::json_lines, "random").documents == 1);
}

}  // namespace
}  // namespace interlock::test
