#pragma once

#include <cstdint>
#include <string_view>

namespace interlock {

// XXH3, the same on every platform and in every release, so it may be stored. Chain calls through `seed`.
std::uint64_t hash64(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace interlock
