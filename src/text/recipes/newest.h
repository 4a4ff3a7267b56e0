#pragma once

#include <span>

#include "data/reports/reports.h"

namespace interlock {

// The rows of the newest whole months that come nearest to this share of the reports, in order. Rows with the same
// `groups` value count as of the earliest's month, and an undated one as the oldest.
// None if no months come to between half and twice the share, or most reports are undated.
std::vector<std::size_t> newest_rows(const Reports& reports, std::span<const std::uint64_t> groups, double share);

}  // namespace interlock
