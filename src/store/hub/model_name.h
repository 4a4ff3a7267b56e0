#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace interlock::hub {

// Both parts are safe to put in a path.
struct ModelName {
  std::string repository;  // "owner/model", or "model" for the oldest ones.
  std::string revision;    // A branch, a tag or a commit.
};

// Reads `repository` or `repository@revision`. Nothing, if the Hub could not have such a name.
std::optional<ModelName> parse_model_name(std::string_view name);

// Forty hexadecimal digits: a commit, or a file kept in Git itself.
bool is_sha1(std::string_view text);

// Sixty-four: a file kept in Git LFS.
bool is_sha256(std::string_view text);

}  // namespace interlock::hub
