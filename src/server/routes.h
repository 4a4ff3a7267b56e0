#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/json.h"

// What a part of the API is written against. It sees no socket, and every route is under the same guards and limits.
// A browser needs no code to authenticate: when a token is set, it asks for a name and for the token as the password.
namespace interlock::server {

// A request.
struct Call {
  std::string method;
  std::string path;
  std::map<std::string, std::string> headers;     // By name in lower case.
  std::map<std::string, std::string> parameters;  // Of the query, and each {name} of the route's path.
  std::string body;
  std::string address;  // The server's own, on this connection.
  std::string user;     // The name that came with the token, if any. It proves nothing.

  // Empty if it is absent.
  std::string header(const std::string& name) const;
  std::string parameter(const std::string& name) const;
  // Throws an InputError unless the body is a JSON object.
  Json json() const;
};

struct Reply {
  std::string body;
  std::string type = "application/json";
  int status = 200;
  // Each replaces a default. The default Content-Security-Policy lets a page use only this server's scripts and styles.
  std::map<std::string, std::string> headers;
};

Reply json_reply(const Json& value);
Reply error_reply(int status, std::string_view message);

// Answers with this status. An InputError answers with 400, and any other exception with 500.
class Refusal : public std::runtime_error {
 public:
  template <class... Args>
  Refusal(int status, fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)), status_(status) {}

  int status() const { return status_; }

 private:
  int status_;
};

// A body, as /openapi.json describes it.
struct Payload {
  std::string schema;  // JSON Schema, as text. Empty if there is no body.
  std::string type = "application/json";
};

struct Route {
  std::string method;  // GET, POST, PUT or DELETE. A GET must change nothing.
  std::string path;    // Such as "/v1/reports/{id}".
  std::string summary;
  std::map<std::string, std::string> query;  // Each optional parameter, with its description.
  Payload request;
  Payload response{R"({"type": "object"})"};
  std::size_t max_body = 0;                 // In place of the server's limit, for an upload.
  const char* limit_option = "--max-body";  // That sets it.
  bool takes_turns = false;  // A second request is refused, before its body is read, until the first is answered.
  bool needs_token = true;
  std::function<Reply(const Call&)> answer;  // Called on many threads at once.
};

using Routes = std::vector<Route>;

// Sets the parameters of the route's path. Throws a Refusal with 404 or 405 if no route fits.
const Route& find_route(const Routes& routes, Call& call);

}  // namespace interlock::server
