#pragma once

#include <string>
#include <string_view>

#include "base/files.h"

// Cryptographic hashes, in lower-case hexadecimal.
namespace interlock {

std::string sha256(std::string_view bytes);

std::string file_sha256(const Path& path);

// The name that Git gives to the file's contents.
std::string git_blob_sha1(const Path& path);

}  // namespace interlock
