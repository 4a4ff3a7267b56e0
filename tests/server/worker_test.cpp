#include "server/worker.h"

#include <doctest/doctest.h>

#include <latch>

#include "server/routes.h"

namespace interlock::server {
namespace {

// Scores a text with its length, and fails on "bad".
Predictions lengths(std::span<const std::string> texts) {
  Predictions answers{Matrix<float>(texts.size(), 1), LabelMatrix(texts.size(), 1)};
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (texts[i] == "bad") throw InputError("a bad text");
    answers.scores(i, 0) = static_cast<float>(texts[i].size());
  }
  return answers;
}

// A worker that is busy until it is released, so that requests queue in a known order.
struct HeldWorker {
  HeldWorker() {
    holder = std::jthread([this] {
      worker.run(0, [this] {
        started.count_down();
        release.wait();
      });
    });
    started.wait();
  }

  std::future<Predictions> ask(const Coder& coder, const std::vector<std::string>& texts) {
    const std::size_t expected = worker.waiting() + texts.size();
    auto answer = std::async(std::launch::async, [this, &coder, texts] { return worker.predict(coder, texts); });
    while (worker.waiting() < expected) std::this_thread::yield();
    return answer;
  }

  Worker worker{4};
  std::latch started{1};
  std::latch release{1};
  std::jthread holder;
  Coder first{.predict = lengths};
  Coder second{.predict = lengths};
};

TEST_CASE_FIXTURE(HeldWorker, "waiting requests of one model share a batch, and a full queue refuses") {
  auto a = ask(first, {"1", "22"});
  auto b = ask(second, {"333"});
  auto c = ask(first, {"4444"});
  CHECK_THROWS_AS(worker.predict(first, {"5"}), Refusal);
  release.count_down();
  CHECK(a.get().scores(1, 0) == 2);
  CHECK(b.get().scores(0, 0) == 3);
  CHECK(c.get().scores(0, 0) == 4);
  CHECK(worker.batches() == 2);
  CHECK(worker.waiting() == 0);
}

TEST_CASE_FIXTURE(HeldWorker, "a request that fails spares the rest of its batch") {
  auto a = ask(first, {"1"});
  auto b = ask(first, {"bad"});
  auto c = ask(first, {"55555"});
  release.count_down();
  CHECK(a.get().scores(0, 0) == 1);
  CHECK_THROWS_AS(b.get(), InputError);
  CHECK(c.get().scores(0, 0) == 5);
}

}  // namespace
}  // namespace interlock::server
