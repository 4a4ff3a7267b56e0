#include "server/review/upload.h"

#include <sys/mman.h>

#include <cerrno>
#include <cstring>

#include "data/reports/report_file.h"
#include "server/routes.h"

namespace interlock::server {
namespace {

constexpr std::size_t kMaxRows = 100'000;
constexpr std::size_t kMaxTextBytes = std::size_t{256} << 20;  // A small workbook may unpack to much more.

// Unlike `read_reports`, it looks at no column but the ids and the texts, so no other can be a reason to refuse a file.
Reports read_texts(const Path& path, const ReadOptions& options) {
  Reports reports;
  std::size_t bytes = 0;
  ReportFiles files({path}, options, {.text = true});
  while (std::optional<ReportFile> file = files.next()) {
    reports.are_features = file->layout().has_features;
    while (file->next()) {
      bytes += reports.ids.emplace_back(file->id()).size() + reports.texts.emplace_back(file->text()).size();
      if (reports.size() > kMaxRows || bytes > kMaxTextBytes)
        throw Refusal(413, "a file may have {} reports and {} MiB of text; split it", kMaxRows, kMaxTextBytes >> 20);
    }
    reports.notes = file->table().notes().lines(path);
  }
  return reports;
}

}  // namespace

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
    Reports reports = read_texts(path, options);
    for (std::string& note : reports.notes) note = renamed(note);
    return reports;
  } catch (const InputError& error) {
    throw InputError("{}", renamed(error.what()));
  }
}

}  // namespace interlock::server
