#pragma once

#include "base/files.h"

namespace interlock {

struct MappedFile {
  std::shared_ptr<const void> owner;
  std::string_view bytes;
};

// A file of weights, mapped into memory. Throws an InputError if it is too short for one, or a Git LFS pointer.
MappedFile map_file(const Path& path);

}  // namespace interlock
