#pragma once

#include <cstdint>
#include <functional>

namespace interlock {

// Calls `body` with each index below `count`, on OpenMP's threads, and rethrows the lowest one's exception.
// Libraries called from `body` run on that one thread.
void parallel_for(std::int64_t count, const std::function<void(std::int64_t index)>& body);

int thread_count();

// Sets that for the calling thread. 0 leaves it at every core.
void use_threads(int count);

// While it lives, libraries that the calling thread uses see one thread.
class OneThread {
 public:
  OneThread();
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;
  ~OneThread();

 private:
  int before_ = thread_count();
};

constexpr std::int64_t divide_up(std::int64_t count, std::int64_t unit) { return (count + unit - 1) / unit; }
constexpr std::int64_t round_up(std::int64_t count, std::int64_t unit) { return divide_up(count, unit) * unit; }

}  // namespace interlock
