#include <nlohmann/json.hpp>

#include "base/hash.h"
#include "text/recipes/fit.h"

namespace interlock {
namespace {

std::string data_hash(const Reports& reports) {
  std::uint64_t hash = 0;
  for (const std::string& name : reports.names.list()) hash = hash64(name, hash);
  for (const std::string& text : reports.texts) hash = hash64(text, hash);
  const std::span<const Truth> labels = reports.labels.values();
  return fmt::format("{:016x}", hash64({reinterpret_cast<const char*>(labels.data()), labels.size()}, hash));
}

}  // namespace

std::string provenance_of(const Reports& reports, const TrainOptions& options, const std::string& revision) {
  return Json{{"options", options_json(options)}, {"revision", revision}, {"data", data_hash(reports)}}.dump();
}

}  // namespace interlock
