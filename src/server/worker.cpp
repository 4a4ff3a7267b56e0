#include "server/worker.h"

#include <numeric>

#include "server/routes.h"

namespace interlock::server {
namespace {

constexpr std::size_t kBatchReports = 256;

Predictions rows_of(const Predictions& all, std::size_t first, std::size_t count) {
  std::vector<std::size_t> rows(count);
  std::iota(rows.begin(), rows.end(), first);
  Predictions own{all.scores.select(rows), all.labels.select(rows)};
  if (!all.changes.empty()) own.changes = select(all.changes, rows);
  return own;
}

}  // namespace

Worker::Worker(std::size_t max_queue)
    : max_queue_(max_queue), thread_([this](const std::stop_token& stop) {
        for (std::list<Job> jobs; !(jobs = take(stop)).empty(); jobs.clear()) perform(jobs);
      }) {}

Predictions Worker::predict(const Coder& coder, std::vector<std::string> texts, WhenFull when_full) {
  if (texts.empty()) return {};
  return submit({.size = texts.size(), .coder = &coder, .texts = std::move(texts)}, when_full);
}

void Worker::run(std::size_t size, const std::function<void()>& work) { submit({.size = size, .work = work}); }

Predictions Worker::submit(Job job, WhenFull when_full) {
  std::future<Predictions> result = job.result.get_future();
  {
    const std::scoped_lock lock(mutex_);
    if (when_full == WhenFull::refuse && !queue_.empty() && waiting_ + job.size > max_queue_)
      throw Refusal(429, "the queue of {} is full; try again shortly", max_queue_);
    waiting_ += job.size;
    queue_.push_back(std::move(job));
  }
  arrived_.notify_one();
  return result.get();
}

// The oldest job, and those that can share its batch. Empty once the worker is stopped.
std::list<Worker::Job> Worker::take(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  std::list<Job> jobs;
  if (!arrived_.wait(lock, stop, [&] { return !queue_.empty(); })) return jobs;
  const Coder* coder = queue_.front().coder;
  std::size_t size = 0;
  for (auto next = queue_.begin(); next != queue_.end();) {
    const auto job = next++;
    if (!jobs.empty() && (coder == nullptr || job->coder != coder || size + job->size > kBatchReports)) continue;
    size += job->size;
    jobs.splice(jobs.end(), queue_, job);
  }
  waiting_ -= size;
  return jobs;
}

void Worker::perform(std::list<Job>& jobs) {
  Job& first = jobs.front();
  try {
    if (first.coder != nullptr) return score(jobs);
    first.work();
    first.result.set_value({});
  } catch (...) {
    if (jobs.size() == 1) return first.result.set_exception(std::current_exception());
    while (!jobs.empty()) {  // One request's fault must not fail the others.
      std::list<Job> alone;
      alone.splice(alone.end(), jobs, jobs.begin());
      perform(alone);
    }
  }
}

void Worker::score(std::list<Job>& jobs) {
  std::vector<std::string> texts;
  for (const Job& job : jobs) texts.insert(texts.end(), job.texts.begin(), job.texts.end());
  const Predictions all = jobs.front().coder->predict(texts);
  ++batches_;
  reports_ += texts.size();
  for (std::size_t first = 0; !jobs.empty(); jobs.pop_front()) {
    jobs.front().result.set_value(rows_of(all, first, jobs.front().size));
    first += jobs.front().size;
  }
}

}  // namespace interlock::server
