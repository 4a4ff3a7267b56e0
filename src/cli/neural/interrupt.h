#pragma once

namespace interlock::cli {

// Whether Ctrl-C, SIGTERM or SIGHUP has come since the first call. Before that call, and when one comes for the
// second time, it ends the program as usual.
bool interrupted();

}  // namespace interlock::cli
