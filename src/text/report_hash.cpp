#include "text/report_hash.h"

#include <string>

#include "base/hash.h"

namespace interlock {

std::uint64_t report_hash(std::string_view text) {
  std::string kept;
  kept.reserve(text.size());
  for (const char byte : text) {
    const auto lower = static_cast<char>(byte | 0x20);
    if (lower >= 'a' && lower <= 'z') {
      kept += lower;
    } else if ((byte >= '0' && byte <= '9') || (byte & 0x80) != 0) {
      kept += byte;
    }
  }
  return hash64(kept);
}

}  // namespace interlock
