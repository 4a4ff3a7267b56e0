#pragma once

#include <atomic>

#include "server/connection.h"
#include "server/options.h"

namespace interlock::server {

// A listening socket, and a thread for each of its connections.
class Listener {
 public:
  // Throws an InputError if the address is none of this machine's, or the port is taken.
  explicit Listener(const ServerOptions& options);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  Endpoint endpoint() const { return local_endpoint(socket_); }
  std::size_t connections() const { return connections_; }
  std::uint64_t turned_away() const { return turned_away_; }

  // Once `stopping` says so, takes no new connection, and returns when all that were made have had their answers.
  void run(const Responder& respond, const std::function<bool()>& stopping);

 private:
  int socket_ = -1;
  std::size_t max_connections_;
  std::atomic<std::size_t> connections_ = 0;
  std::atomic<std::uint64_t> turned_away_ = 0;
};

}  // namespace interlock::server
