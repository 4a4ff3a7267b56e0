#include "server/review/upload.h"

#include <sys/mman.h>

#include <cerrno>
#include <cstring>

namespace interlock::server {

Reports read_upload(std::string_view bytes, const std::string& name, const ReadOptions& options) {
  const int descriptor = ::memfd_create("upload", MFD_CLOEXEC);
  const FileHandle file(::fdopen(descriptor, "w"));
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() || std::fflush(file.get()) != 0)
    throw Failure("cannot hold the file in memory: {}", std::strerror(errno));

  const std::string path = fmt::format("/proc/self/fd/{}", descriptor);
  const auto renamed = [&](std::string message) {
    for (std::size_t at = message.find(path); at != std::string::npos; at = message.find(path, at + name.size()))
      message.replace(at, path.size(), name);
    return message;
  };
  try {
    Reports reports = read_reports({path}, options, {.text = true});
    for (std::string& note : reports.notes) note = renamed(note);
    return reports;
  } catch (const InputError& error) {
    throw InputError("{}", renamed(error.what()));
  }
}

}  // namespace interlock::server
