#include "server/stimuli.h"

#include <algorithm>

#include "base/error.h"

namespace interlock::server {
namespace {

namespace fs = std::filesystem;

// One message for every fault, so that a client cannot learn what exists elsewhere.
Path file_under(const Path& root, std::string_view name) {
  if (root.empty()) throw InputError("this server reads no files; start it with --stimuli");
  const Path given(name);
  if (given.is_relative() && std::ranges::count(given, "..") == 0 && name.find('\0') == std::string_view::npos) {
    std::error_code missing;
    Path file = fs::canonical(root / given, missing);
    if (std::ranges::mismatch(root, file).in1 == root.end() && fs::is_regular_file(file, missing)) return file;
  }
  throw InputError("a value is neither one of its variable's nor a file inside the server's --stimuli folder");
}

}  // namespace

std::vector<Sensor> confined(std::vector<Sensor> sensors, const Path& root) {
  if (!root.empty() && !fs::is_directory(root)) throw InputError(Location{root}, "--stimuli must be a folder");
  for (Sensor& sensor : sensors) {
    if (!sensor) continue;
    sensor = [inner = sensor, real = root.empty() ? root : fs::canonical(root)](std::string_view name) {
      return inner(file_under(real, name).native());
    };
  }
  return sensors;
}

}  // namespace interlock::server
