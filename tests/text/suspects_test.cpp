#include "text/suspects.h"

#include "support/commands.h"
#include "text/toy.h"

namespace interlock {
namespace {

using test::check_refused;
using test::json_of;

TEST_CASE("a label is doubted for its score, its company and its rules, and never when it is unknown") {
  // A and B always go together, which their scores do not show. C's score is sure.
  const LabelNames names({"A", "B", "C"});
  LabelMatrix given(400, 3);
  Matrix<float> scores(400, 3, 0.5);
  for (std::size_t row = 0; row < given.rows(); ++row) {
    given(row, 0) = given(row, 1) = row % 3 == 0 ? Truth::yes : Truth::no;
    given(row, 2) = row % 5 == 0 ? Truth::yes : Truth::no;
    scores(row, 2) = row % 5 == 0 ? 0.9999F : 0.0001F;
  }
  given(5, 2) = given(3, 1) = Truth::no;
  given(10, 2) = Truth::unknown;
  const std::vector<Suspect> suspects = rank_suspects(scores, given, names);
  CHECK(suspects[0].row == 5);
  CHECK(suspects[0].labels.at(0).label == 2);
  CHECK(suspects[0].labels.at(0).missing);
  CHECK(suspects[1].row == 3);

  const Suspect first = rank_suspects(scores, given, names, parse_rules("A -> B", "rules")).front();
  CHECK(first.row == 3);
  CHECK(first.doubt == 1);
  CHECK(first.broken_rules.size() == 1);
  CHECK(rank_suspects(scores, given, names, parse_rules("0.9: A -> B", "rules"))[1].doubt > suspects[1].doubt);
  CHECK_REFUSED(rank_suspects(scores, given, names, parse_rules("A -> D", "rules")), "\"D\"");
}

TEST_CASE_FIXTURE(test::Toy, "text suspects finds planted mistakes, and writes no formula") {
  const Path data = write("planted.csv", read_file(reports) + "=1+1,=w1 w2 bird w3,\nextra,w4 w5 w6 w7,Wind\n");
  const Path sheet = *this / "suspects.csv";
  const Json found = json_of({"text", "suspects", data, "--top", "2", "-o", sheet});
  CHECK(found["documents"] == 202);
  std::map<std::string, std::string> changes;
  for (const Json& own : found["suspects"])
    changes[own["id"]] = own["labels"][0]["change"].get<std::string>() + own["labels"][0]["label"].get<std::string>();
  CHECK(changes == std::map<std::string, std::string>{{"=1+1", "addBird"}, {"extra", "removeWind"}});
  CHECK(read_file(sheet).find("'=1+1") != std::string::npos);
  CHECK(read_file(sheet).find("'=w1") != std::string::npos);

  check_refused({"text", "suspects", data, "-o", sheet}, "--overwrite");
  check_refused({"text", "suspects", data, "-o", data, "--overwrite"}, "also an input");
  check_refused({"text", "suspects", data, "--rules", write("bad.rules", "Fire -> Brid\n")}, "Brid");
  check_refused({"text", "suspects", write("few.csv", "text,labels\nfire,Fire\nbird,Bird\n")},
                "three training reports");
}

}  // namespace
}  // namespace interlock
