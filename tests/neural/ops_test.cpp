#include <ATen/core/grad_mode.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/zeros.h>

#include "neural/fixtures.h"

namespace interlock {
namespace {

using Tensors = std::vector<Tensor>;
using Shapes = std::vector<std::vector<std::int64_t>>;
using Function = std::function<Tensor(const Ops&, const Tensors&)>;

// The output, then the gradient of each input, for random inputs and a random gradient of the output.
Tensors differentiate(const Ops& ops, const Shapes& shapes, const Function& function) {
  Tensors inputs;
  for (const auto& shape : shapes) inputs.push_back(test::random_tensor(shape, inputs.size() + 1, ops.device()));
  Tensors results{function(ops, inputs).to(at::kFloat)};
  results[0].backward(test::random_tensor(results[0].sizes(), 99, ops.device()).detach());
  for (const Tensor& input : inputs) results.push_back(input.grad());
  return results;
}

void check_against_twin(const Ops& ops, const Shapes& shapes, const Function& function, const Function& twin,
                        double tolerance = 2e-5) {
  const Tensors actual = differentiate(ops, shapes, function);
  const Tensors expected = differentiate(*test::plain_ops(), shapes, twin);
  for (std::size_t i = 0; i < actual.size(); ++i) {
    INFO("result ", i, " for a first shape of ", shapes[0][0], " x ", shapes[0][1]);
    CHECK(test::error(actual[i], expected[i]) < tolerance);
  }
}

void check_linear(const Ops& ops, double tolerance) {
  const Function linear = [](const Ops& with, const Tensors& in) { return with.linear(in[0], {in[1], in[2]}); };
  // Sizes below, at and past the edges of a tile.
  for (const auto [rows, inputs, outputs] : {std::array{1, 8, 1}, {96, 384, 192}, {97, 50, 52}, {421, 401, 200}}) {
    check_against_twin(ops, {{rows, inputs}, {outputs, inputs}, {outputs}}, linear, linear, tolerance);
  }
}

DEVICE_TEST_CASE("linear equals its twin") { check_linear(*test::float_ops(device), 2e-5); }

DEVICE_TEST_CASE("linear in bf16 is near its twin") {
  SKIP_UNLESS(test::can_run(device, "bf16"), "the hardware has no bf16");
  check_linear(*make_ops({.device = device, .precision = "bf16"}, Use::training), 2e-2);
}

TEST_CASE("linear in int8 is near its twin, never saturates, and treats each row alone") {
  SKIP_UNLESS(test::can_run("cpu", "float32"), "no CPU kernels");
  const at::NoGradGuard no_gradients;
  const auto ops = make_ops({.precision = "int8"}, Use::prediction);
  for (const auto [rows, inputs, outputs] : {std::array{1, 8, 1}, {97, 51, 52}, {200, 3072, 200}}) {
    const Tensor x = test::random_tensor({rows, inputs}, 1).mul(test::random_tensor({rows, 1}, 4).mul(3).exp());
    const Linear layer{test::random_tensor({outputs, inputs}, 2), test::random_tensor({outputs}, 3)};
    const Tensor together = ops->activated_linear(x, ops->freeze(layer), Activation::relu);
    CHECK(test::error(together, test::plain_ops()->linear(x, layer).relu()) < 0.03);
    CHECK(ops->linear(x.slice(0, -1), layer).relu().equal(together.slice(0, -1)));
    // The largest bytes meet the largest weights.
    const Linear ones{at::ones({outputs, inputs}), at::zeros({outputs})};
    CHECK(test::error(ops->linear(at::ones({rows, inputs}), ones), at::ones({rows, outputs}).mul(inputs)) < 0.01);
    CHECK(ops->linear(x.mul(NAN), layer).isnan().all().item<bool>());
  }
}

DEVICE_TEST_CASE("convolution equals its twin") {
  const Function convolve = [](const Ops& ops, const Tensors& in) { return ops.convolve(in[0], in[1], 1); };
  for (const Shapes& shapes : {Shapes{{9, 64, 17, 18}, {128, 64, 3, 3}}, {{25, 192, 7, 6}, {64, 192, 3, 3}}}) {
    check_against_twin(*test::float_ops(device), shapes, convolve, convolve, device == "cpu" ? 1e-4 : 1e-2);
  }
}

DEVICE_TEST_CASE("activations equal their twins") {
  for (const Activation function : {Activation::gelu, Activation::relu, Activation::tanh}) {
    const Function activate = [&](const Ops& ops, const Tensors& in) { return ops.activate(in[0].mul(4), function); };
    check_against_twin(*test::float_ops(device), {{331, 101}}, activate, activate);
  }
}

DEVICE_TEST_CASE("add_norm equals its twin with and without dropout") {
  const auto ops = test::float_ops(device);
  for (const std::int64_t width : {3, 29, 64}) {
    for (const double rate : {0.0, 0.3}) {
      const Function add_norm = [&](const Ops& with, const Tensors& in) {
        return with.add_norm(in[0], in[1], {in[2], in[3], 1e-5}, {rate, Random(5)});
      };
      // The mask shows in the gradients: the residual's passes whole, and x's is that times the mask.
      const Shapes shapes{{150, width}, {150, width}, {width}, {width}};
      const Tensor mask = differentiate(*ops, shapes, add_norm)[1].ne(0).cpu();
      CHECK(mask.to(at::kFloat).mean().item<double>() == doctest::Approx(1 - rate).epsilon(0.04));
      const Function twin = [&](const Ops& with, const Tensors& in) {
        return add_norm(with, {in[0].mul(mask).div(1 - rate), in[1], in[2], in[3]});
      };
      check_against_twin(*ops, shapes, add_norm, twin, 1e-4);
    }
  }
}

DEVICE_TEST_CASE("attention equals its twin") {
  const std::vector<std::int32_t> keys{0, 1, 8, 56, 105, 240};
  for (const auto& queries : {keys, std::vector<std::int32_t>{0, 1, 2, 3, 4, 5}}) {
    for (const std::int64_t width : {3 * 8, 3 * 40, 3 * 64}) {
      const Function attend = [&](const Ops& ops, const Tensors& in) {
        return ops.attention({in[0].mul(5), in[1], in[2], {queries, ops.device()}, {keys, ops.device()}, 3}, {});
      };
      check_against_twin(*test::float_ops(device), {{queries.back(), width}, {240, width}, {240, width}}, attend,
                         attend);
    }
  }
}

DEVICE_TEST_CASE("attention's backward pass uses the dropout mask of its forward pass") {
  const auto ops = test::float_ops(device);
  constexpr std::int64_t kSize = 56;
  const Segments whole({0, kSize}, ops->device());
  const Function attend = [&](const Ops& with, const Tensors& in) {
    return with.attention({in[0], in[1], in[2], whole, whole, 1}, {0.25, Random(7)});
  };
  // With equal scores and the identity as values, the output is the mask over the number of keys.
  const Tensor zeros = at::zeros({kSize, kSize}, ops->device());
  const Tensor mask = attend(*ops, {zeros, zeros, at::eye(kSize, ops->device())}).mul(kSize).cpu();
  CHECK(mask.eq(0).to(at::kFloat).mean().item<double>() == doctest::Approx(0.25).epsilon(0.03));
  const Function twin = [&](const Ops& /*plain*/, const Tensors& in) {
    return in[0].mm(in[1].t()).div(std::sqrt(kSize)).softmax(1).mul(mask).mm(in[2]);
  };
  check_against_twin(*ops, Shapes(3, {kSize, kSize}), attend, twin);
}

DEVICE_TEST_CASE("dropout masks follow the seed and are uncorrelated") {
  const auto ops = test::float_ops(device);
  const Tensor ones = at::ones({512, 512}, ops->device()).set_requires_grad(true);
  const Tensor mask = ops->drop(ones, {0.5, Random(1)});
  mask.sum().backward();
  CHECK(ones.grad().equal(mask));
  CHECK(mask.equal(ops->drop(ones, {0.5, Random(1)})));

  const Tensor signs = mask.detach().sub(1).flatten();
  const double limit = 4.0 / 512;  // Four standard errors.
  CHECK(std::abs(signs.mean().item<double>()) < limit);
  CHECK(std::abs(signs.mul(ops->drop(ones, {0.5, Random(2)}).sub(1).flatten()).mean().item<double>()) < limit);
  for (const int lag : {1, 2, 8, 16, 512, 1 << 15})
    CHECK(std::abs(signs.mul(signs.roll(lag)).mean().item<double>()) < limit);
}

TEST_CASE("an unknown device or precision is refused by name") {
  CHECK_REFUSED(make_ops({.device = "tpu"}, Use::training), "use auto, cpu, cuda");
  CHECK_REFUSED(make_ops({.device = "cuda:99"}, Use::training), "CUDA devices");
  CHECK_REFUSED(make_ops({.precision = "fp8"}, Use::training), "use auto, float32, bf16 or int8");
  CHECK_REFUSED(make_ops({.precision = "int8"}, Use::training), "only for prediction");
}

}  // namespace
}  // namespace interlock
