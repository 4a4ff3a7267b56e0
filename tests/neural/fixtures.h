#pragma once

#include "neural/encoders/weights.h"
#include "support/support.h"

// Defines a test twice, for the CPU and for CUDA. The body has `device`, and is skipped where that is missing.
#define DEVICE_TEST_CASE(name) INTERLOCK_DEVICE_TEST_CASE(name, DOCTEST_ANONYMOUS(device_test_))
#define INTERLOCK_DEVICE_TEST_CASE(name, body)                                  \
  void body(const std::string& device);                                         \
  TEST_CASE(name " on the CPU") {                                               \
    SKIP_UNLESS(interlock::test::can_run("cpu", "float32"), "no CPU kernels");  \
    body("cpu");                                                                \
  }                                                                             \
  namespace on_cuda { /* doctest may name a case after its line. */             \
  TEST_CASE(name " on CUDA") {                                                  \
    SKIP_UNLESS(interlock::test::can_run("cuda", "float32"), "no CUDA device"); \
    body("cuda");                                                               \
  }                                                                             \
  }                                                                             \
  void body(const std::string& device)

namespace interlock::test {

bool can_run(const std::string& device, const std::string& precision);

std::shared_ptr<const Ops> float_ops(const std::string& device);

// The twin of our operations: each is its definition in plain ATen, on the CPU, with no dropout.
std::shared_ptr<const Ops> plain_ops();

// The largest difference, over the largest size of `expected` or 1e-3.
double error(const Tensor& actual, const Tensor& expected);

// Standard normal values that take a gradient.
Tensor random_tensor(at::IntArrayRef shape, std::uint64_t seed, at::Device device = at::kCPU);

EncoderConfig tiny_config(std::size_t family = 0);

// Token ids under 50.
std::vector<std::vector<std::int32_t>> random_reports(const std::vector<int>& lengths);

}  // namespace interlock::test
