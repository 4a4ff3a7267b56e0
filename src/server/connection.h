#pragma once

#include <stop_token>

#include "server/routes.h"

namespace interlock::server {

// Answers a call whose headers have come. `read_body` fills its body, or throws a Refusal past so many bytes.
using Responder = std::function<Reply(Call& call, const std::function<void(std::size_t limit)>& read_body)>;

// Speaks HTTP on the socket until the client leaves, fails or idles. After a stop, it answers one more request if that
// comes within a second. The caller closes the socket.
void converse(int socket, const Responder& respond, const std::stop_token& stop);

// The numeric address and the port of the socket's own end.
struct Endpoint {
  std::string address;
  int port = 0;
};
Endpoint local_endpoint(int socket);

}  // namespace interlock::server
