#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <future>
#include <list>
#include <mutex>
#include <thread>

#include "data/reports/coding.h"

namespace interlock::server {

// The one thread that runs models, and the bounded queue before it. OpenMP keeps a team and a thread count for each
// thread that uses it, so models are loaded and run here and nowhere else.
// A call blocks until its work is done, rethrows what that threw, and throws a Refusal with 429 if the queue is full.
class Worker {
 public:
  // Work that is half done joins the queue whatever its length.
  enum class WhenFull { refuse, join };

  // `max_queue` counts reports or steps. Work of any size is let into an empty queue.
  explicit Worker(std::size_t max_queue);

  // Requests that wait for the same coder are scored together. None is held back to wait for others.
  Predictions predict(const Coder& coder, std::vector<std::string> texts, WhenFull when_full = WhenFull::refuse);
  // Any other work, which counts as `size` in the queue. It must not call the worker.
  void run(std::size_t size, const std::function<void()>& work);

  std::size_t waiting() const { return waiting_; }
  std::uint64_t batches() const { return batches_; }
  std::uint64_t reports() const { return reports_; }

 private:
  struct Job {
    std::size_t size = 0;
    const Coder* coder = nullptr;
    std::vector<std::string> texts;
    std::function<void()> work;  // If there is no coder.
    std::promise<Predictions> result;
  };

  Predictions submit(Job job, WhenFull when_full = WhenFull::refuse);
  std::list<Job> take(const std::stop_token& stop);
  void perform(std::list<Job>& jobs);
  void score(std::list<Job>& jobs);

  std::size_t max_queue_;
  std::mutex mutex_;
  std::condition_variable_any arrived_;
  std::list<Job> queue_;
  std::atomic<std::size_t> waiting_ = 0;
  std::atomic<std::uint64_t> batches_ = 0;
  std::atomic<std::uint64_t> reports_ = 0;
  std::jthread thread_;
};

}  // namespace interlock::server
