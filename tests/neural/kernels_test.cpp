#include "base/parallel.h"
#include "neural/kernels/matmul.h"
#include "support/support.h"

namespace interlock::kernels {
namespace {

TEST_CASE("oneDNN does not fall back to its reference kernel") {
  CHECK_FALSE(matmul_implementation(Precision::float32).starts_with("ref"));
  CHECK_FALSE(matmul_implementation(Precision::int8).starts_with("ref"));
  if (has_fast_bf16()) CHECK_FALSE(matmul_implementation(Precision::bf16).starts_with("ref"));
}

TEST_CASE("the first exception on a worker thread reaches the caller") {
  const auto body = [](std::int64_t index) {
    if (index >= 7) throw Failure("{}", index == 7 ? "seven" : "a later one");
  };
  CHECK_THROWS_WITH_AS(parallel_for(20, body), "seven", Failure);
}

}  // namespace
}  // namespace interlock::kernels
