#include "neural/ops/matrices.h"
#include "neural/perception/networks.h"
#include "trace/recipes/paper_stages.h"
#include "trace/task.h"

namespace interlock {
namespace {

struct Pipelines : test::Task {
  Pipelines() : Task(test::sensors_spec("G(p(A,B) -> X q(A))", "{'p(V,W)': V < W, 'q(V)': V = 1}")) {}

  const std::vector<Rows> sequences{{0, 2}, {2, 7}};
  const at::Tensor logits = fresh_weights(1)("logits", {7, 2, 3}).mul(4);
  const at::Tensor readings = logits.softmax(2).flatten(1);
};

TEST_CASE_FIXTURE(Pipelines, "before training, the NeSy stages are the fuzzy automaton") {
  const Beliefs learned =
      PaperStages(knowledge, 0, fresh_weights(0), at::kCPU).beliefs(to_matrix<double>(readings), sequences);
  const Beliefs plain = fuzzy_beliefs(knowledge, to_matrix<double>(readings), sequences);
  CHECK(to_tensor(learned.states, at::kCPU).allclose(to_tensor(plain.states, at::kCPU), 0, 1e-5));
  CHECK(learned.accepted[1] == doctest::Approx(plain.accepted[1]));
}

TEST_CASE_FIXTURE(Pipelines, "both pipelines have the right gradient, and keep sequences apart") {
  for (const std::int64_t hidden : {0, 8}) {
    const PaperStages stages(knowledge, hidden, fresh_weights(0), at::kCPU);
    const auto loss = [&](const at::Tensor& x) {
      const auto [predicates, states, accepted] = stages(x.softmax(2).flatten(1), sequences);
      return predicates.sigmoid().sum().add(states.square().sum()).add(accepted.sum());
    };
    const at::Tensor x = logits.clone().set_requires_grad(true);
    loss(x).backward();
    const at::Tensor step = x.grad().div(x.grad().norm()).mul(0.02);
    const auto change = loss(logits.add(step)).sub(loss(logits.sub(step))).item<double>();
    CHECK(change / 0.04 / x.grad().norm().item<double>() == doctest::Approx(1).epsilon(0.01));
    const at::Tensor alone = stages(readings.slice(0, 2), std::array{Rows{0, 5}}).states;
    CHECK(alone.allclose(stages(readings, sequences).states.slice(0, 2), 0, 1e-6));
  }
}

}  // namespace
}  // namespace interlock
