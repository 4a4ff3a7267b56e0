#pragma once

namespace interlock::cli {

// Whether Ctrl-C, SIGTERM or SIGHUP has come since the first call. From then on, it takes a second one to end the
// program.
bool interrupted();

}  // namespace interlock::cli
