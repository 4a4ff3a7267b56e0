#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace interlock::test {

struct Request {
  std::string method;
  std::string path;
  std::string authorization;
  std::size_t range_start = 0;
};

struct Reply {
  int status = 200;
  std::map<std::string, std::string> headers;
  std::string body;
  std::size_t cut_after = std::string::npos;  // Bytes of the body to send before hanging up.
  bool stall = false;                         // Send nothing, and wait for the client to give up.
};

// HTTP on a free loopback port, a request to a connection. It sends exactly what it is told to, however wrong.
class Server {
 public:
  explicit Server(std::function<Reply(const Request&)> answer);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server();

  const std::string& url() const { return url_; }
  // Those that came since the last call.
  std::vector<Request> take_requests();

 private:
  void serve(int connection);

  std::function<Reply(const Request&)> answer_;
  int listener_;
  std::string url_;
  std::mutex mutex_;
  std::vector<Request> requests_;
  std::thread thread_;
};

}  // namespace interlock::test
