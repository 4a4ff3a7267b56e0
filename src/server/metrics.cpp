#include "server/metrics.h"

#include <unistd.h>

#include <fstream>

#include "data/tables/writing.h"

namespace interlock::server {
namespace {

std::string heading(std::string_view name, std::string_view type, std::string_view help) {
  return fmt::format("# HELP {0} {2}\n# TYPE {0} {1}\n", name, type, help);
}

std::string single(std::string_view name, std::string_view help, std::uint64_t value) {
  return heading(name, name.ends_with("_total") ? "counter" : "gauge", help) + fmt::format("{} {}\n", name, value);
}

std::uint64_t resident_bytes() {
  std::uint64_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * ::sysconf(_SC_PAGESIZE);
}

}  // namespace

void RequestMetrics::record(const std::string& route, int status, double seconds) {
  const std::scoped_lock lock(mutex_);
  RouteCounts& counts = routes_[route];
  ++counts.by_status[status];
  ++counts.total;
  counts.seconds += seconds;
  for (std::size_t i = 0; i < kBounds.size(); ++i) counts.within[i] += seconds <= kBounds[i] ? 1 : 0;
}

std::string RequestMetrics::text(const Service& service, const Listener& listener) const {
  std::string text =
      single("interlock_reports_total", "Reports scored.", service.worker.reports()) +
      single("interlock_batches_total", "Batches in which they were scored.", service.worker.batches()) +
      single("interlock_queue_length", "Reports and steps that wait for a model.", service.worker.waiting()) +
      single("interlock_connections", "Open connections.", listener.connections()) +
      single("interlock_refused_connections_total", "Connections past the limit.", listener.turned_away()) +
      single("process_resident_memory_bytes", "Resident memory.", resident_bytes()) +
      heading("interlock_open_streams", "gauge", "Open streams of a monitor.");
  for (const ServedMonitor& served : service.monitors)
    text +=
        fmt::format("interlock_open_streams{{model={}}} {}\n", json_string(served.name), served.open_streams.load());

  const std::scoped_lock lock(mutex_);
  text += heading("interlock_requests_total", "counter", "Requests answered.");
  for (const auto& [route, counts] : routes_) {
    for (const auto& [status, count] : counts.by_status)
      text += fmt::format("interlock_requests_total{{route=\"{}\",status=\"{}\"}} {}\n", route, status, count);
  }
  constexpr std::string_view kName = "interlock_request_duration_seconds";
  text += heading(kName, "histogram", "From a request's headers to its answer.");
  for (const auto& [route, counts] : routes_) {
    for (std::size_t i = 0; i < kBounds.size(); ++i)
      text += fmt::format("{}_bucket{{route=\"{}\",le=\"{}\"}} {}\n", kName, route, kBounds[i], counts.within[i]);
    text += fmt::format(
        "{0}_bucket{{route=\"{1}\",le=\"+Inf\"}} {2}\n{0}_sum{{route=\"{1}\"}} {3}\n{0}_count{{route=\"{1}\"}} {2}\n",
        kName, route, counts.total, counts.seconds);
  }
  return text;
}

}  // namespace interlock::server
