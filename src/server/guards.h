#pragma once

#include "server/options.h"
#include "server/routes.h"

namespace interlock::server {

// Decides who may call. Host and Origin keep out the pages of other sites that a user has open, which reach loopback.
class Gatekeeper {
 public:
  // Reads the token. Throws an InputError if it is weak, or if the address needs one and there is none.
  explicit Gatekeeper(const ServerOptions& options);

  bool has_token() const { return !digest_.empty(); }

  // Throws a Refusal with 403 for a foreign Host or Origin.
  void check_site(const Call& call) const;
  // Throws a Refusal with 401 unless the token comes as a bearer's or as a password. Sets the call's user.
  void check_token(Call& call) const;

 private:
  std::vector<std::string> names_;
  std::string digest_;  // Of the token, so that a comparison's time tells nothing, not even a length.
};

}  // namespace interlock::server
