#include <ATen/ops/embedding.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros_like.h>

#include <barrier>
#include <cmath>
#include <thread>

#include "neural/fixtures.h"
#include "neural/losses/losses.h"
#include "neural/training/exchange.h"
#include "neural/training/loop.h"
#include "neural/training/optimizer.h"

namespace interlock {
namespace {

// Learns whether a report's second token is even.
class Parity {
 public:
  explicit Parity(const std::string& device)
      : classifier_(test::tiny_config(), 1, random_weights(0), make_ops({.device = device}, Use::training)) {
    for (std::size_t row = 0; row < ids_.size(); ++row) {
      ids_[row][0] = 0;
      truth_(row, 0) = ids_[row][1] % 2 == 0 ? Truth::yes : Truth::no;
    }
  }

  TrainingTask task(std::function<double()> validate) const {
    const auto loss = [this](const TrainingStep& step) {
      const auto ids = select(ids_, step.batch);
      const Tensor logits = classifier_.logits(std::vector<Tokens>(ids.begin(), ids.end()), step.noise);
      return weighted_bce(logits, truth_.select(step.batch), std::vector{1.0F});
    };
    return {classifier_.weights(), ids_.size(), loss,
            [validate = std::move(validate)] { return Validated{validate()}; }};
  }

  const NamedTensors& weights() const { return classifier_.weights(); }

 private:
  Classifier classifier_;
  std::vector<std::vector<std::int32_t>> ids_ = test::random_reports(std::vector(60, 5));
  LabelMatrix truth_{60, 1};
};

DEVICE_TEST_CASE("training lowers the loss") {
  const History history =
      train(Parity(device).task([] { return 0; }), {.epochs = 20, .learning_rate = 5e-3, .patience = 0});
  CHECK(history.epochs.front().loss > 0.6);
  CHECK(history.epochs.back().loss < 0.2);
  CHECK(history.best_epoch == 20);
}

DEVICE_TEST_CASE("a run that is stopped and resumed many times ends with the weights of an unbroken one") {
  const Schedule schedule{.epochs = 3, .learning_rate = 1e-2, .patience = 5, .seed = 3};
  const auto score = [](const Parity& parity) {
    return [&] { return parity.weights().at("classifier.bias").item<double>(); };
  };
  const Parity unbroken(device);
  const History expected = train(unbroken.task(score(unbroken)), schedule);

  const test::Scratch folder;
  int steps = 0;
  const Checkpoints checkpoints{
      .file = folder / "run", .resume = true, .interrupted = [&] { return ++steps % 4 == 0; }};
  for (int stop = 0; stop < 5; ++stop) {
    const Parity stopped(device);
    CHECK_THROWS_WITH_AS(train(stopped.task(score(stopped)), schedule, checkpoints), doctest::Contains("--resume"),
                         Failure);
  }
  const Parity resumed(device);
  const History history = train(resumed.task(score(resumed)), schedule, checkpoints);
  CHECK(history.best_epoch == expected.best_epoch);
  CHECK(history.epochs.back().loss == expected.epochs.back().loss);
  for (const auto& [name, weight] : resumed.weights()) CHECK_MESSAGE(weight.equal(unbroken.weights().at(name)), name);
}

// One weight, whose loss is `loss(weight)`.
TrainingTask scalar_task(const Tensor& weight, const std::function<Tensor(const Tensor&)>& loss) {
  return {{{"w", weight}}, 16, [=](const TrainingStep& /*step*/) { return loss(weight); }, [] { return Validated(); }};
}

TEST_CASE("a checkpoint of another run or a damaged one is refused") {
  const test::Scratch folder;
  const TrainingTask task = scalar_task(test::random_tensor({4}, 0), [](const Tensor& w) { return w.sum(); });
  train(task, {}, {.file = folder / "run", .fingerprint = "a", .interval_seconds = 0});
  CHECK_REFUSED(train(task, {}, {.file = folder / "run", .resume = true, .fingerprint = "b"}), "other data");
  std::string bytes = read_file(folder / "run");
  bytes.back() ^= 1;
  CHECK_REFUSED(train(task, {}, {.file = folder.write("run", bytes), .resume = true, .fingerprint = "a"}), "damaged");
}

TEST_CASE("training stops early and keeps the best epoch") {
  const Tensor weight = test::random_tensor({1}, 0);
  TrainingTask task = scalar_task(weight, [](const Tensor& w) { return w.sum(); });
  std::vector<double> seen;
  task.validate = [&] {
    seen.push_back(weight.item<double>());
    return Validated{std::array{0.1, 0.5, 0.4, 0.5, 0.9}.at(seen.size() - 1)};
  };
  const History history = train(task, {.epochs = 5, .learning_rate = 0.1, .patience = 2});
  CHECK(history.epochs.size() == 4);
  CHECK(history.best_epoch == 2);
  CHECK(weight.item<double>() == seen[1]);
}

TEST_CASE("a run ends at its last step or when its time is up, and each weight has its own rate") {
  const NamedTensors weights{{"slow", test::random_tensor({1}, 0)}, {"fast", test::random_tensor({1}, 0)}};
  const auto start = weights.at("slow").item<double>();
  int steps = 0;
  const TrainingTask task{
      .weights = weights,
      .examples = 32,
      .loss = [&](const TrainingStep& /*step*/) { return ++steps, weights.at("slow").add(weights.at("fast")).sum(); },
      .validate = [] { return Validated(); },
      .rate_factor = [](const std::string& name) { return name == "fast" ? 3 : 1; }};
  CHECK(train(task, {.epochs = 9, .learning_rate = 0.1, .patience = 0, .steps = 6}).epochs.size() == 2);
  CHECK(steps == 6);
  CHECK(start - weights.at("fast").item<double>() == doctest::Approx(3 * (start - weights.at("slow").item<double>())));
  CHECK(train(task, {.epochs = 9, .seconds = 1e-12}).best_epoch == 1);
  CHECK(steps == 7);
}

TEST_CASE("a NaN in the loss or its gradient is a failure") {
  const Tensor weight = test::random_tensor({2}, 0);
  CHECK_THROWS_WITH_AS(train(scalar_task(weight, [](const Tensor& w) { return w.sum().add(NAN); }), {}),
                       doctest::Contains("diverged at step 1"), Failure);
  CHECK_THROWS_AS(train(scalar_task(weight, [](const Tensor& w) { return w.mul(0).sqrt().sum(); }), {}), Failure);
}

TEST_CASE("the rate rises to its peak and falls towards zero") {
  const Schedule schedule{.learning_rate = 1, .warmup = 0.1};
  CHECK(learning_rate(schedule, 0, 100) == doctest::Approx(0.1));
  CHECK(learning_rate(schedule, 10, 100) == 1);
  CHECK(learning_rate(schedule, 55, 100) == doctest::Approx(0.5));
  CHECK(learning_rate(schedule, 0, 1) == 1);
}

DEVICE_TEST_CASE("the optimizer follows the equations of AdamW and leaves unused rows alone") {
  const at::Device place = test::float_ops(device)->device();
  const NamedTensors weights{{"table", test::random_tensor({6, 5}, 1, place)},
                             {"bias", test::random_tensor({5}, 2, place)}};
  const Tensor rows = at::tensor({4, 1, 4}, at::kLong).to(place);
  const auto loss = [&](const NamedTensors& w, bool sparse) {
    return at::embedding(w.at("table"), rows, -1, false, sparse).add(w.at("bias")).square().sum();
  };
  NamedTensors plain, means, squares;
  for (const auto& [name, weight] : weights) {
    plain[name] = weight.detach().clone().set_requires_grad(true);
    means[name] = at::zeros_like(weight);
    squares[name] = at::zeros_like(weight);
  }

  Optimizer optimizer(weights, {.weight_decay = 0.5, .clip = 2});
  for (int step = 1; step <= 30; ++step) {
    loss(weights, true).backward();
    const double norm = optimizer.step(step, 0.1);
    loss(plain, false).backward();
    CHECK(
        norm ==
        doctest::Approx(plain["table"].grad().norm().hypot(plain["bias"].grad().norm()).item<double>()).epsilon(1e-3));
    for (auto& [name, weight] : plain) {
      const Tensor gradient = std::exchange(weight.mutable_grad(), {}).div(std::max(1.0, norm / 2));
      means[name].lerp_(gradient, 0.1);
      squares[name].lerp_(gradient.square(), 0.001);
      const Tensor move =
          means[name].div(1 - std::pow(0.9, step)).div(squares[name].div(1 - std::pow(0.999, step)).sqrt().add(1e-8));
      weight.detach().sub_(move.add(weight.detach().mul(gradient.ne(0)), name == "table" ? 0.5 : 0), 0.1);
    }
  }
  for (const auto& [name, weight] : weights) CHECK_MESSAGE(test::error(weight, plain[name]) < 1e-4, name);
}

// Runs `body` on a thread for each member of a team.
void as_team(int size, const std::function<void(const Team&)>& body) {
  std::vector<std::span<float>> given(size);
  std::barrier all_given(size, [&]() noexcept {
    for (const std::span<float> other : std::span(given).subspan(1))
      std::ranges::transform(given[0], other, given[0].begin(), std::plus());
    for (const std::span<float> other : std::span(given).subspan(1)) std::ranges::copy(given[0], other.begin());
  });
  std::vector<std::jthread> members;
  members.reserve(size);
  for (int rank = 0; rank < size; ++rank) {
    members.emplace_back(body, Team{rank, size, rank, [&, rank](std::span<float> values) {
                                      given[rank] = values;
                                      all_given.arrive_and_wait();
                                    }});
  }
}

TEST_CASE("a team's gradients are those of one process, with dropout, idle members, and every kind of encoder") {
  SKIP_UNLESS(test::can_run("cpu", "float32"), "no CPU kernels");
  const auto ids = test::random_reports({9, 160, 3, 64, 150, 150, 150, 150, 150, 150, 150, 17});
  const std::vector<Tokens> reports(ids.begin(), ids.end());
  const Tensor slopes = test::random_tensor({12, 5}, 1).detach();
  for (std::size_t kind = 0; kind < 2 * families().size(); ++kind) {
    EncoderConfig config = test::tiny_config(kind / 2);
    config.window = kind % 2 == 0 ? 0 : 24;
    const auto gradients = [&](const Team& team) {
      const Classifier classifier(config, 5, random_weights(0), test::float_ops("cpu"));
      classifier.logits(reports, Random(3), team).mul(slopes).sum().backward();
      std::array figures{1.0F};
      exchange_gradients(team, classifier.weights(), figures);
      return classifier.weights();
    };
    const NamedTensors alone = gradients({});
    for (const int size : {2, 13}) {
      std::vector<NamedTensors> members(size);
      as_team(size, [&](const Team& team) { members[team.rank] = gradients(team); });
      for (const auto& [name, weight] : members.back())
        CHECK_MESSAGE(test::error(weight.grad(), alone.at(name).grad()) < 1e-3, name);
    }
  }
}

TEST_CASE("a team knows whether its members agree") {
  std::array<std::array<bool, 2>, 3> answers{};
  as_team(3,
          [&](const Team& team) { answers[team.rank] = {team.agrees("a"), team.agrees(team.rank == 2 ? "a" : "b")}; });
  CHECK(std::ranges::count(answers, std::array{true, false}) == 3);
}

TEST_CASE("cross-entropy weights positives and ignores unknown labels") {
  LabelMatrix truth(4, 2, Truth::no);
  truth(0, 0) = Truth::yes;
  truth(3, 0) = truth(1, 1) = Truth::unknown;
  const std::vector weights{2.0F, 1.0F};

  const Tensor logits = at::ones({4, 2}).set_requires_grad(true);
  const Tensor loss = weighted_bce(logits, truth, weights);
  CHECK(loss.item<double>() == doctest::Approx((2 * std::log1p(std::exp(-1)) + 5 * std::log1p(std::exp(1))) / 6));
  loss.backward();
  CHECK(logits.grad().eq(0).sum().item<int>() == 2);
  CHECK(logits.grad()[3][0].item<double>() == 0);
}

DEVICE_TEST_CASE("an external loss keeps its value and gradient") {
  const Tensor x = test::random_tensor({2, 3}, 0, test::float_ops(device)->device());
  const Tensor loss = external_loss(x.mul(3), [](const Matrix<float>& input, Matrix<float>& gradient) {
    gradient(1, 2) = 2 * input(1, 2);
    return input(1, 2) * input(1, 2);
  });
  loss.backward();
  const auto corner = x[1][2].item<double>();
  CHECK(loss.item<double>() == doctest::Approx(9 * corner * corner));
  CHECK(x.grad()[1][2].item<double>() == doctest::Approx(18 * corner));
  CHECK(x.grad().ne(0).sum().item<int>() == 1);
}

}  // namespace
}  // namespace interlock
