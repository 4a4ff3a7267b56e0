#include "support/support.h"

namespace interlock {
namespace {

TEST_CASE("bad usage exits with 2 and help with 0") {
  CHECK(test::run_interlock({}).status == 2);
  CHECK(test::run_interlock({"rules", "--no-such-option"}).status == 2);
  const test::Outcome help = test::run_interlock({"--help"});
  CHECK(help.status == 0);
  CHECK(help.out.find("rules") != std::string::npos);
}

}  // namespace
}  // namespace interlock
