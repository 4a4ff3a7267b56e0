#include <numeric>

#include "base/labels.h"
#include "base/names.h"
#include "base/random.h"
#include "support/support.h"

namespace interlock {
namespace {

namespace fs = std::filesystem;

TEST_CASE("an uncommitted write leaves the old file and no litter") {
  const test::Scratch scratch;
  const Path path = scratch.write("a.txt", "old");
  AtomicFile(path).write("new");
  CHECK(read_file(path) == "old");
  CHECK(std::distance(fs::directory_iterator(scratch.path()), {}) == 1);
}

TEST_CASE("replacing a file keeps its permissions and the links to it") {
  const test::Scratch scratch;
  const Path path = scratch.write("a.txt", "old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(path, scratch / "link");
  write_file(scratch / "link", "new");
  CHECK(read_file(path) == "new");
  CHECK(fs::status(path).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE("a stream that leads to a file is continued, not replaced") {
  const test::Scratch scratch;
  const Path path = scratch.write("log.txt", "old ");
  const FileHandle appending(std::fopen(path.c_str(), "a"));
  write_file(fmt::format("/dev/fd/{}", ::fileno(appending.get())), "new");
  CHECK(read_file(path) == "old new");
}

TEST_CASE("file errors name the file and the cause") {
  const test::Scratch scratch;
  CHECK_REFUSED(read_file(scratch / "none.csv"), "none.csv: cannot read: No such file");
  CHECK_REFUSED(read_file(scratch.path()), "this is a folder");
  CHECK_REFUSED(read_file(scratch.write("big", "12345"), 4), "limit of 4 bytes");
  CHECK_THROWS_WITH_AS(write_file("/dev/full", "x"), doctest::Contains("No space left"), Failure);
}

TEST_CASE("labels match whatever their case and spacing") {
  LabelNames names({"Bird Strike", "Événement"});
  CHECK(names.find(" bird\u00a0 STRIKE ") == 0);
  CHECK(names.add("ÉVÉNEMENT") == 1);
  CHECK_FALSE(names.find("Birdstrike"));
  CHECK_REFUSED(LabelNames({"a", "A"}), "named twice");
}

TEST_CASE("aligning reorders columns by name") {
  LabelMatrix labels(1, 2);
  labels(0, 0) = Truth::yes;
  const LabelMatrix aligned = align(labels, LabelNames({"a", "b"}), LabelNames({"B", "c", "A"}), Truth::unknown);
  CHECK(std::ranges::equal(aligned.row(0), std::vector{Truth::no, Truth::unknown, Truth::yes}));
}

TEST_CASE("a near name is suggested and a far one is not") {
  const std::vector<std::string> names{"Emergency Landing", "Result: Flight Crew Diverted"};
  CHECK(did_you_mean("Emergancy Landing", names) == "; did you mean \"Emergency Landing\"?");
  CHECK(did_you_mean("Fier", std::vector<std::string>{"Fire"}) == "; did you mean \"Fire\"?");
  CHECK(did_you_mean("diverted", names) == "; did you mean \"Result: Flight Crew Diverted\"?");
  CHECK(did_you_mean("Smoke", names).empty());
}

TEST_CASE("the generator matches the published SplitMix64 sequence") {
  Random random(1234567);
  CHECK(random.next() == 6457827717110365317ULL);
  CHECK(random.next() == 3203168211198807973ULL);
  CHECK(random.fork(1).next() != random.fork(2).next());
}

}  // namespace
}  // namespace interlock
