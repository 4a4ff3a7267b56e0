#pragma once

#include "base/progress.h"
#include "server/guards.h"
#include "server/listener.h"
#include "server/metrics.h"
#include "server/service.h"

namespace interlock::server {

// The API on a socket. Make it before loading models, so that a taken port or a missing token shows at once.
class ApiServer {
 public:
  // `progress` hears of the server's own failures. The service must outlive it.
  explicit ApiServer(Service& service, Progress progress = {});

  int port() const { return listener_.endpoint().port; }
  std::string url() const;

  // Answers these routes, and those about the server itself, until `stopping`. See Listener::run.
  void run(Routes routes, const std::function<bool()>& stopping);

 private:
  void add_own_routes(Routes& routes);
  Reply respond(const Routes& routes, Call& call, const std::function<void(std::size_t)>& read_body);

  Service& service_;
  Progress progress_;
  Gatekeeper gatekeeper_;
  Listener listener_;
  std::mutex turn_;
  RequestMetrics metrics_;
};

}  // namespace interlock::server
