#pragma once

#include "pages/pages.h"

namespace interlock::pages {

// Fills in the file of templates/. Every string is escaped, and a template has no way to ask otherwise.
std::string render(const std::string& file, const Json& view, const PageSources& sources);

}  // namespace interlock::pages
