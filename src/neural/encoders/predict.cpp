#include "neural/encoders/predict.h"

#include <ATen/core/grad_mode.h>

#include <numeric>

#include "base/parallel.h"

namespace interlock {
namespace {

std::int64_t tokens_in(std::span<const Tokens> reports) {
  std::int64_t total = 0;
  for (const Tokens report : reports) total += std::ssize(report);
  return total;
}

// Where each starts, and then the end. Where there are several, each thread can take as many.
std::vector<std::size_t> even_batches(std::span<const Tokens> reports, std::int64_t size) {
  const std::int64_t total = tokens_in(reports);
  std::int64_t count = divide_up(total, size);
  if (count > thread_count()) count = round_up(count, thread_count());
  std::vector<std::size_t> starts;
  std::int64_t before = 0;
  std::int64_t last = -1;
  for (std::size_t i = 0; i < reports.size(); before += std::ssize(reports[i++])) {
    const std::int64_t batch = before * count / std::max<std::int64_t>(total, 1);
    if (std::exchange(last, batch) != batch) starts.push_back(i);
  }
  starts.push_back(reports.size());
  return starts;
}

}  // namespace

Matrix<float> predict_logits(const Classifier& classifier, std::span<const Tokens> reports, const Progress& progress) {
  const Ops& ops = classifier.ops();
  const std::vector<std::size_t> starts = even_batches(reports, static_cast<std::int64_t>(ops.batch_tokens()));
  const std::int64_t batches = std::ssize(starts) - 1;

  Matrix<float> logits(reports.size(), classifier.labels());
  const std::int64_t round = std::int64_t{16} * thread_count();
  for (std::int64_t done = 0; done < batches; done += round) {
    const std::int64_t count = std::min(round, batches - done);
    // The largest go first, so that the threads end together.
    std::vector<std::int64_t> order(count);
    std::iota(order.begin(), order.end(), done);
    std::ranges::sort(order, std::greater(),
                      [&](std::int64_t i) { return tokens_in(reports.subspan(starts[i], starts[i + 1] - starts[i])); });
    ops.each_batch(count, [&](std::int64_t i) {
      const at::NoGradGuard no_gradients;
      const std::size_t first = starts[order[i]];
      const Tensor batch = classifier.logits(reports.subspan(first, starts[order[i] + 1] - first)).cpu().contiguous();
      std::copy_n(batch.const_data_ptr<float>(), batch.numel(), &logits(first, 0));
    });
    progress.advance("Scoring", static_cast<double>(starts[done + count]), static_cast<double>(reports.size()));
  }
  return logits;
}

}  // namespace interlock
