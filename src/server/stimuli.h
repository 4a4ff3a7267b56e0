#pragma once

#include "base/files.h"
#include "monitor/streams/line_reader.h"

namespace interlock::server {

// Wraps sensors that open whatever path they are given, so that they read only plain files inside `root`, whatever
// dots or links a name goes through. With no root they read none. Throws an InputError if `root` is no folder.
std::vector<Sensor> confined(std::vector<Sensor> sensors, const Path& root);

}  // namespace interlock::server
