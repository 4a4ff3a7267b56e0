#pragma once

#include <cstdint>
#include <string_view>

namespace interlock {

// Identifies a report's text without keeping it. Models store these, so the function must never change.
// It ignores ASCII letter case, spacing and punctuation, which exports and spreadsheets alter.
std::uint64_t report_hash(std::string_view text);

}  // namespace interlock
