#include "stats/intervals.h"
#include "trace/likeness.h"
#include "trace/stored_states.h"
#include "trace/task.h"

#include <nlohmann/json.hpp>

namespace interlock {
namespace {

using test::sensors_spec;
using test::Task;
using Numbers = std::vector<std::int32_t>;

constexpr const char* kClean =
    "seq_id,time,accepted,transition,img_A,img_B,var_A,var_B,p_0,p_1\n"
    "s,0,1,0->1,x,y,1,0,1,0\n"
    "s,1,1,1->0,y,z,(0),2,(0),1\n"
    "t,0,0,0->1,x,x,1,1,1,0\n";

void check_same(const Sequences& a, const Sequences& b) {
  CHECK(a.files == b.files);
  CHECK(a.stimuli == b.stimuli);
  CHECK(a.values == b.values);
  CHECK(a.predicates == b.predicates);
  CHECK(a.states == b.states);
  REQUIRE(a.list.size() == b.list.size());
  for (std::size_t i = 0; i < a.list.size(); ++i) {
    CHECK(a.list[i].rows.end == b.list[i].rows.end);
    CHECK(a.list[i].accepted == b.list[i].accepted);
  }
}

TEST_CASE_FIXTURE(Task, "a table of sequences is read however it is laid out") {
  const Sequences clean = read(kClean);
  CHECK(clean.files == std::vector{*this / "x", *this / "y", *this / "z"});
  CHECK(clean.states == Numbers{1, 0, 1});
  CHECK(clean.list.at(1).accepted == 0);
  check_same(clean, read("Recorded on Monday\r\n"
                         "Sequence;Step;A;File B;VAR A;var_b;q(B);p(A);State;Accepted;Note\r\n"
                         "s;1,5;y;z;0.0;2;yes;no;0;TRUE;late\r\n"
                         "t;0;x;x;1;1;0;1;1;no;\r\n"
                         "\r\n"
                         "s;0; x ;y;1;0;0;1;1;;\r\n"));
}

TEST_CASE_FIXTURE(Task, "annotations that follow from the others are derived, and no more") {
  check_same(completed(read(kClean, {.ic = true}), knowledge), read(kClean));
  CHECK(completed(read(kClean, {.cc = true}), knowledge).states == read(kClean).states);
  const Sequences partial = completed(read("seq_id,A,B,var_A,var_B\ns,x,y,,0\ns,x,y,,2\ns,x,y,1,\n"), knowledge);
  CHECK(partial.states == Numbers{kUnknown, 0, kUnknown});
  CHECK(std::ranges::equal(partial.predicates.values(), Numbers{kUnknown, 0, kUnknown, 1, 1, kUnknown}));
  CHECK(partial.list[0].accepted == kUnknown);
}

TEST_CASE_FIXTURE(Task, "a faulty table of sequences is refused at its place") {
  const auto with = [&](const std::string& columns, const std::string& rows) {
    return completed(read("seq_id,A,B," + columns + "\n" + rows), knowledge);
  };
  CHECK_REFUSED(with("var_A", "s,x,y,0\ns,x,y,3\n"), "table.csv:3: the column \"var_A\" has \"3\"");
  CHECK_REFUSED(with("time", "s,x,y,1\ns,x,y,1\n"), "table.csv:3: line 2 has the same");
  CHECK_REFUSED(with("time", "s,x,y,noon\n"), "a number");
  CHECK_REFUSED(with("time", "s,x,y,900\ns,x,y,\"1,100\"\n"), "thousands");
  CHECK_REFUSED(with("p_0,p_1,accepted", "s,x,y,1,0,1\n"), "violates the formula");
  CHECK_REFUSED(with("accepted", "s,x,y,1\ns,x,y,0\n"), "table.csv:3");
  CHECK_REFUSED(with("p_0", "s,x,y,-1\n"), "spreadsheet");
  CHECK_REFUSED(with("state", "s,x,y,2\n"), "a state of the automaton");
  CHECK_REFUSED(with("state", "s,x,y,0\ns,x,w,0\n"), "table.csv:3: there is no file");
  CHECK_REFUSED(with("state", ",x,y,0\n"), "the name of the row's sequence");
  CHECK_REFUSED(with("var_A,p_0", "s,x,y,1,0\n"), "p_0 is p(A), which is true");
  CHECK_REFUSED(with("var_A,state", "s,x,y,0,1\n"), "cannot lead to the state");
  CHECK_REFUSED(with("var_B,accepted", "s,x,y,2,0\n"), "satisfies the formula");
  CHECK_REFUSED(read("seq_id,A,var_B\ns,x,1\n"), "no column is named \"img_B\"");
  CHECK_REFUSED(read("run,A,B\ns,x,y\n"), "no column is named \"seq_id\"");
  CHECK_REFUSED(parse_levels("ic,nps"), "--annotations");
}

TEST_CASE_FIXTURE(Task, "states are named as automaton.yml names them") {
  write("automaton.yml",
        "states: [7, 8]\ninitial: 8\naccepting: [8]\n8: {8: ~p_0 | p_1, 7: p_0 & ~p_1}\n7: {8: p_1, 7: ~p_1}\n");
  CHECK(read("seq_id,A,B,transition\ns,x,y,8->7\ns,x,y,7->8\n").states == Numbers{1, 0});
  write("automaton.yml", "states: [0]\ninitial: 0\naccepting: [0]\n0: {0: 'True'}\n");
  CHECK_REFUSED(read("seq_id,A,B,transition\ns,x,y,0->0\n"), "not the automaton of the spec");
  write("automaton.yml", "states: [0]\ninitial: 0\naccepting: [0]\n0: {0: p_2}\n");
  CHECK_REFUSED(read("seq_id,A,B,transition\ns,x,y,0->0\n"), "a guard over the spec's predicates");
}

TEST_CASE("LTLZinc's published sequences agree with their specs at every level") {
  NEEDS_REAL_DATA();
  for (const char* name : {"task1", "task2", "task3", "task4"}) {
    const Path folder = test::real_data() / "ltlzinc" / name;
    const Task task(read_file(folder / "spec.yml"));
    task.write("automaton.yml", read_file(folder / "automaton.yml"));
    std::string table = read_file(folder / "sequence_test.csv");
    for (std::size_t at = 0; (at = table.find("data/", at)) != std::string::npos;) {
      table.replace(at, table.find(',', at) - at, "x");
    }
    check_same(completed(task.read(table, {.ic = true}), task.knowledge), task.read(table));
    CHECK(task.classes.names.size() == (std::string(name) == "task4" ? 20 : 10));
  }
}

TEST_CASE("values are alike when exchanging them changes nothing that was annotated") {
  const Task task(sensors_spec("G p(A)", "{'p(V)': V = 1, 'q(B)': B = 2}"));
  Supervision given{{false, false, false}, {false, false}};
  const Likeness by_label(task.knowledge, task.classes, given);
  CHECK(by_label.groups() == std::vector<std::vector<std::string>>{{"t/0", "t/2"}});
  CHECK(!by_label.is_open(0));
  CHECK(by_label.is_open(1));
  given.predicates[1] = true;
  CHECK(Likeness(task.knowledge, task.classes, given).groups().empty());
  given = {{true, false, false}, {false, false}};
  CHECK(Likeness(task.knowledge, task.classes, given).groups().empty());
}

TEST_CASE("a renaming can be allowed although no two values are alike") {
  const Task task(sensors_spec("G p(A,B)", "{'p(V,W)': (V + 1) mod 3 = W}"));
  const Supervision given{{false, false, false}, {true}};
  const Likeness likeness(task.knowledge, task.classes, given);
  CHECK(likeness.groups().empty());
  CHECK(likeness.allows(std::vector<std::size_t>{1, 2, 0}));
  CHECK(!likeness.allows(std::vector<std::size_t>{1, 0, 2}));
}

TEST_CASE("stored states are found by how they are reached") {
  const Task task(sensors_spec("G(p(A) -> X q(B)) & F q(A)"));
  const Automaton& automaton = task.knowledge.automaton;
  Json stored = states_json(automaton);
  CHECK(std::ranges::is_sorted(read_states(stored, automaton)));
  REQUIRE(stored[1]["after"] == 0);
  std::swap(stored[0], stored[1]);
  for (Json& state : stored) {
    if (state["after"] == 1 || state["after"] == 2) state["after"] = 3 - state["after"].get<int>();
  }
  CHECK(read_states(stored, automaton).at(1) == 2);
  stored.erase(stored.size() - 1);
  CHECK_THROWS_AS(read_states(stored, automaton), std::logic_error);
}

TEST_CASE("an interval is Wilson's, and widens when cases fail together") {
  std::vector<Cluster> single(100, {1, 1});
  std::fill_n(single.begin(), 10, Cluster{0, 1});
  CHECK(estimate_share(single).low == doctest::Approx(0.8256343));
  CHECK(estimate_share(single).high == doctest::Approx(0.9447709));
  std::vector<Cluster> tens(10, {10, 10});
  tens[0].right = 0;
  CHECK(estimate_share(tens).value == doctest::Approx(0.9));
  CHECK(estimate_share(tens).low == doctest::Approx(0.5958500));
}

}  // namespace
}  // namespace interlock
