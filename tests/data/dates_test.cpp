#include "data/reports/reports.h"
#include "support/support.h"

namespace interlock {
namespace {

using namespace std::chrono;

Reports dated(const std::vector<std::string>& dates, const std::string& column = "Date",
              const ReadOptions& options = {}) {
  std::string table = "text," + column + "\n";
  for (std::size_t row = 0; row < dates.size(); ++row) table += fmt::format("report {},\"{}\"\n", row, dates[row]);
  const test::Scratch folder;
  return read_reports({folder.write("dated.csv", table)}, options, {.text = true, .dates = true});
}

bool has_note(const Reports& reports, std::string_view part) {
  return std::ranges::any_of(reports.notes,
                             [&](const std::string& note) { return note.find(part) != std::string::npos; });
}

TEST_CASE("a date is read however it is spelt") {
  for (const char* date :
       {"202210", "202210.0", "20221023", "2022-10", "2022-10-23", "2022/10/23 14:05", "2022-10-23T14:05:00Z",
        "23.10.2022", "10/23/22", "10/23/2022 2:05 PM", "10/2022", "23 Oct 2022", "23-OCT-22", "October 23, 2022",
        "Sunday, October 23rd, 2022", "Oct-22", "Sun Oct 23 14:05:00 2022", " 2022 oct 23 "}) {
    CHECK_MESSAGE((dated({date}).months.at(0) == 2022y / October), std::string(date));
  }
}

TEST_CASE("a column settles whether the day or the month comes first, or says that it cannot") {
  CHECK((dated({"03/10/2022", "25/10/2022"}).months.at(0) == 2022y / October));
  CHECK((dated({"03/10/2022", "10/25/2022"}).months.at(0) == 2022y / March));
  CHECK(!dated({"03/10/2022", "04/10/2022"}).months.at(0).has_value());
  CHECK(has_note(dated({"03/10/2022", "04/10/2022"}), "the day or the month could come first"));
  CHECK(has_note(dated({"25/10/2022", "10/25/2022"}), "first in line 2 and the month in line 3"));
}

TEST_CASE("a report with no readable date is kept as undated") {
  const Reports reports = dated({"", "soon", "221003", "2022-13-01", "99999999999999999999/1/1", ":", "2021-02"});
  CHECK(std::ranges::count_if(reports.months, [](const auto& month) { return month.has_value(); }) == 1);
  CHECK(has_note(reports, "taken as undated"));
  CHECK((dated({"2021-02"}, "Occurred", {.date = "occurred"}).months.at(0) == 2021y / February));
  CHECK_REFUSED(dated({"2021-02"}, "Occurred", {.date = "Ocurred"}), "did you mean");
}

}  // namespace
}  // namespace interlock
