#pragma once

#include <string>
#include <vector>

#include "base/files.h"

namespace interlock::server {

struct ServerOptions {
  std::string host = "127.0.0.1";
  int port = 8080;
  Path token_file;
  std::vector<std::string> allow_host;
  std::size_t max_body = std::size_t{4} << 20;
  std::size_t max_batch = 256;
  std::size_t max_queue = 2048;
  std::size_t max_connections = 256;

  void describe(auto&& option) {
    option("host", host, "The IP address to listen on; any but loopback needs a token");
    option("port", port, "0 picks a free one");
    option("token_file", token_file, "Holds the token that clients must give; or set INTERLOCK_TOKEN");
    option("allow_host", allow_host, "Another name by which clients reach this server; repeat it for several");
    option("max_body", max_body, "Refuse a request of more bytes, with 413");
    option("max_batch", max_batch, "Refuse a request of more reports or steps, with 413");
    option("max_queue", max_queue, "Refuse work while this many reports or steps wait, with 429");
    option("max_connections", max_connections, "Refuse a connection while this many are open, with 429");
  }
};

}  // namespace interlock::server
