#include "store/weights/mapping.h"

#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstring>

#include "base/error.h"

namespace interlock {

MappedFile map_file(const Path& path) {
  constexpr std::int64_t kFewestBytes = 8;
  const FileHandle file = open_for_reading(path);
  struct stat status{};
  if (::fstat(::fileno(file.get()), &status) != 0 || status.st_size < kFewestBytes) {
    throw InputError(Location{path}, "too short to be a file of weights");
  }
  const auto size = static_cast<std::size_t>(status.st_size);
  void* start = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, ::fileno(file.get()), 0);
  if (start == MAP_FAILED) throw Failure("{}: cannot map into memory: {}", path.string(), std::strerror(errno));
  MappedFile mapping{.owner = std::shared_ptr<void>(start, [size](void* address) { ::munmap(address, size); }),
                     .bytes = {static_cast<const char*>(start), size}};
  if (mapping.bytes.starts_with("version https://git-lfs")) {
    throw InputError(Location{path}, "this is a Git LFS pointer, not the weights; run `git lfs pull` in its folder");
  }
  return mapping;
}

}  // namespace interlock
