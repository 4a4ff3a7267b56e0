#pragma once

#include "server/worker.h"
#include "text/model.h"

namespace interlock::server {

// The model, for use outside the worker, to which it sends a few texts at a time. Finding evidence with a transformer
// takes seconds, and as one job it would hold up every other request. The worker must outlive the result.
TextModel taking_turns(TextModel model, Worker& worker);

}  // namespace interlock::server
