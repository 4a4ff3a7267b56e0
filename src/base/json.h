#pragma once

#include <nlohmann/json_fwd.hpp>

namespace interlock {

// JSON whose keys keep their order. Only declared here: a file that uses a value includes <nlohmann/json.hpp>.
using Json = nlohmann::ordered_json;

}  // namespace interlock
