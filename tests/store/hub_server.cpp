#include "store/hub_server.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <sstream>
#include <utility>

#include "base/error.h"

namespace interlock::test {
namespace {

Request read_request(int connection) {
  std::string text;
  for (char c = 0; !text.ends_with("\r\n\r\n") && ::read(connection, &c, 1) == 1;) text += c;
  const auto after = [&](std::string_view prefix) {
    const std::size_t at = text.find(prefix);
    return at == text.npos ? "" : text.substr(at + prefix.size(), text.find('\r', at) - at - prefix.size());
  };
  Request request{.authorization = after("\nAuthorization: "),
                  .range_start = std::stoul("0" + after("\nRange: bytes="))};
  std::istringstream(text) >> request.method >> request.path;
  return request;
}

}  // namespace

Server::Server(std::function<Reply(const Request&)> answer)
    : answer_(std::move(answer)), listener_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (::bind(listener_, generic, size) != 0 || ::listen(listener_, 8) != 0 ||
      ::getsockname(listener_, generic, &size) != 0) {
    throw Failure("cannot listen on the loopback interface");
  }
  url_ = fmt::format("http://127.0.0.1:{}", ntohs(address.sin_port));
  thread_ = std::thread([this] {
    for (int connection = 0; (connection = ::accept(listener_, nullptr, nullptr)) >= 0; ::close(connection))
      serve(connection);
  });
}

Server::~Server() {
  ::shutdown(listener_, SHUT_RDWR);
  thread_.join();
  ::close(listener_);
}

std::vector<Request> Server::take_requests() {
  const std::lock_guard lock(mutex_);
  return std::exchange(requests_, {});
}

void Server::serve(int connection) {
  const Request request = read_request(connection);
  const std::lock_guard lock(mutex_);
  requests_.push_back(request);
  const Reply reply = answer_(request);
  if (reply.stall) {
    read_request(connection);
    return;
  }
  std::string text =
      fmt::format("HTTP/1.1 {} Mock\r\nConnection: close\r\nContent-Length: {}\r\n", reply.status, reply.body.size());
  for (const auto& [name, value] : reply.headers) text += fmt::format("{}: {}\r\n", name, value);
  text += "\r\n" + (request.method == "HEAD" ? "" : reply.body.substr(0, reply.cut_after));
  ::send(connection, text.data(), text.size(), MSG_NOSIGNAL);
}

}  // namespace interlock::test
