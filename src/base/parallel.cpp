#include "base/parallel.h"

#include <omp.h>

#include <exception>
#include <tuple>

#include "base/option_checks.h"

namespace interlock {

void parallel_for(std::int64_t count, const std::function<void(std::int64_t)>& body) {
  if (count <= 1 || omp_in_parallel() != 0) {
    const OneThread nested;
    for (std::int64_t index = 0; index < count; ++index) body(index);
    return;
  }
  std::exception_ptr error;
  std::int64_t failed = count;
#pragma omp parallel
  {
    const OneThread nested;
#pragma omp for schedule(dynamic) nowait
    for (std::int64_t index = 0; index < count; ++index) {
      try {
        body(index);
      } catch (...) {
#pragma omp critical
        if (index < failed) std::tie(failed, error) = std::pair(index, std::current_exception());
      }
    }
  }
  if (error) std::rethrow_exception(error);
}

int thread_count() { return omp_get_max_threads(); }

void use_threads(int count) {
  require_within("threads", count, 0, 1024);
  if (count > 0) omp_set_num_threads(count);
}

OneThread::OneThread() { omp_set_num_threads(1); }
OneThread::~OneThread() { omp_set_num_threads(before_); }

}  // namespace interlock
