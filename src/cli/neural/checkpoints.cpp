#include "cli/neural/checkpoints.h"

#include <atomic>
#include <csignal>
#include <initializer_list>
#include <mutex>

#include "base/error.h"

namespace interlock::cli {
namespace {

std::atomic<bool> received = false;

void listen() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    ::sigaction(number, nullptr, &action);
    if (number == SIGHUP && action.sa_handler == SIG_IGN) continue;  // Under nohup.
    action.sa_handler = [](int /*number*/) { received = true; };
    action.sa_flags = SA_RESTART | SA_RESETHAND;
    ::sigaction(number, &action, nullptr);
  }
}

bool interrupted() {
  static std::once_flag once;
  std::call_once(once, listen);
  return received;
}

}  // namespace

Checkpoints prepare_output(const Path& output, const SaveOptions& options, const Progress& progress) {
  namespace fs = std::filesystem;
  check_model_target(output, options.replacing());
  Path folder = fs::absolute(output).lexically_normal();
  if (!folder.has_filename()) folder = folder.parent_path();
  const Path file = folder.string() + ".checkpoint";
  if (fs::exists(file) && !options.resume && !options.overwrite) {
    throw InputError(Location{file},
                     "an unfinished run is saved here; continue it with --resume, or discard it with --overwrite");
  }
  if (options.resume && !fs::exists(file))
    progress.note("There is no checkpoint, so training starts from the beginning.");
  return {.file = file,
          .resume = options.resume,
          .interval_seconds = options.checkpoint_seconds,
          .interrupted = interrupted};
}

}  // namespace interlock::cli
