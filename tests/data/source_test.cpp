#include "data/reports/report_source.h"
#include "support/support.h"

namespace interlock {
namespace {

TEST_CASE("a spool gives back what it was given, from memory and from its file") {
  Spool spool;
  std::vector<std::size_t> positions;
  const auto text = [](std::size_t i) { return std::string(i == 7 ? 3'000'000 : i % 700, static_cast<char>(i)); };
  for (std::size_t i = 0; i < 12'000; ++i) {
    positions.push_back(spool.size());
    spool.put(i);
    spool.put_text(text(i));
  }
  for (const std::size_t first : {0, 6000, 11'999}) {
    std::size_t i = first;
    for (Spool::Reader reader(spool, positions[first]); !reader.at_end(); ++i)
      REQUIRE((reader.get<std::size_t>() == i && reader.get_text() == text(i)));
    CHECK(i == positions.size());
  }
}

TEST_CASE("reports come in parts as they do at once, with copies merged however far apart") {
  const test::Scratch folder;
  std::string table = "id,text,labels\n";
  for (int row = 0; row < 3000; ++row) table += fmt::format("{0},text {0},L{1}\n", row % 2500, row % 7);
  const std::vector files{folder.write("reports.csv", table)};
  const Reports whole = read_reports(files, {}, {.labels = true});
  REQUIRE(whole.size() == 2500);
  CHECK(whole.texts[499] == "text 499");
  CHECK(std::ranges::count(whole.labels.values(), Truth::yes) == 3000);

  ReportSource source(files, {}, {.labels = true}, Texts::dropped);
  CHECK(source.outline().notes == whole.notes);
  std::size_t row = 0;
  source.drain(64, [&](const Reports& part) {
    CHECK(part.size() <= 64);
    for (std::size_t i = 0; i < part.size(); ++i, ++row)
      CHECK((part.ids[i] == whole.ids[row] && std::ranges::equal(part.labels.row(i), whole.labels.row(row))));
  });
  CHECK(row == whole.size());
}

}  // namespace
}  // namespace interlock
