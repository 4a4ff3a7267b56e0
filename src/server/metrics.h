#pragma once

#include <array>
#include <map>
#include <mutex>
#include <string>

#include "server/listener.h"
#include "server/service.h"

namespace interlock::server {

// Counts answers, for Prometheus. Labels come from the routes and never from a client, so they are few.
class RequestMetrics {
 public:
  void record(const std::string& route, int status, double seconds);

  // In the text exposition format, with the state of the service and of the listener.
  std::string text(const Service& service, const Listener& listener) const;

 private:
  static constexpr std::array kBounds{0.001, 0.005, 0.025, 0.1, 0.25, 1.0, 2.5, 10.0, 60.0};

  struct RouteCounts {
    std::map<int, std::uint64_t> by_status;
    std::array<std::uint64_t, kBounds.size()> within{};
    std::uint64_t total = 0;
    double seconds = 0;
  };

  mutable std::mutex mutex_;
  std::map<std::string, RouteCounts> routes_;
};

}  // namespace interlock::server
