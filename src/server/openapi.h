#pragma once

#include "server/routes.h"

namespace interlock::server {

// The routes as an OpenAPI 3.1 document, with the errors that the guards and limits add to each.
Json openapi_document(const Routes& routes, bool has_token);

}  // namespace interlock::server
