#pragma once

#include "server/review/options.h"
#include "server/service.h"

namespace interlock::server {

// Opens or creates the log, and adds the page at /review with its API. The service must outlive the routes.
// Throws an InputError if it has no model that reads text.
void add_review_routes(Routes& routes, Service& service, const ReviewOptions& options);

}  // namespace interlock::server
