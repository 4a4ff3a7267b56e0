#include "monitor/generate/stimuli.h"

#include <dirent.h>
#include <fmt/ranges.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <set>

#include "base/hash.h"
#include "data/tables/writing.h"

namespace interlock {
namespace {

constexpr std::array kExtensions{".png", ".jpg", ".jpeg", ".wav", ".flac", ".ogg"};

struct FolderCloser {
  void operator()(DIR* folder) const { ::closedir(folder); }
};

[[noreturn]] void refuse_folder(const Path& folder, std::string_view cause) {
  throw InputError(Location{folder},
                   "cannot read this folder of stimuli: {}; --stimuli names the folder that the "
                   "spec's paths start from",
                   cause);
}

// Sorted, so that the order on disk does not matter. std::filesystem would parse a whole path for each name.
std::vector<std::string> list_stimuli(const Path& folder) {
  const std::unique_ptr<DIR, FolderCloser> listing(::opendir(folder.c_str()));
  if (!listing) refuse_folder(folder, std::strerror(errno));
  std::vector<std::string> names;
  while (const dirent* entry = ::readdir(listing.get())) {
    const char* extension = std::strrchr(entry->d_name, '.');
    if (entry->d_type == DT_DIR || entry->d_name[0] == '.' || extension == nullptr) continue;
    if (std::ranges::any_of(kExtensions, [&](const char* known) { return ::strcasecmp(extension, known) == 0; })) {
      names.emplace_back(entry->d_name);
    }
  }
  std::ranges::sort(names);
  return names;
}

// Each split gets one file, and its share of the rest.
std::map<std::size_t, std::vector<std::string>> divide(const Spec& spec, const Path& folder,
                                                       const std::set<std::size_t>& splits, const Random& seed) {
  std::vector<std::string> names = list_stimuli(folder);
  if (names.empty()) throw InputError(Location{folder}, "no file here ends in {}", fmt::join(kExtensions, ", "));
  if (names.size() < splits.size()) {
    throw InputError(Location{folder}, "{} splits share this folder, and each needs a file of its own, but it has {}",
                     splits.size(), names.size());
  }
  if (splits.size() > 1) seed.fork(hash64(names.front())).shuffle(names);
  std::size_t total = 0;
  for (const std::size_t split : splits) total += spec.splits[split].samples;
  std::map<std::size_t, std::vector<std::string>> parts;
  std::size_t samples = 0;
  auto first = std::make_move_iterator(names.begin());
  for (const std::size_t split : splits) {
    samples += spec.splits[split].samples;
    const std::size_t end = parts.size() + 1 + (names.size() - splits.size()) * samples / total;
    const auto last = std::make_move_iterator(names.begin() + static_cast<std::ptrdiff_t>(end));
    parts[split].assign(std::exchange(first, last), last);
  }
  return parts;
}

}  // namespace

Stimuli::Stimuli(const Spec& spec, const Path& root, const Random& random) {
  std::set<std::pair<std::size_t, std::size_t>> types;  // With their splits.
  for (const Spec::Variable& variable : spec.variables) {
    for (std::size_t split = 0; split < spec.splits.size(); ++split) types.emplace(split, variable.types[split]);
  }
  std::map<Path, std::vector<std::pair<std::size_t, Pool*>>> users;
  for (const auto& [split, type] : types) {
    if (!spec.types[type].has_stimuli) continue;
    for (const Spec::Value& value : spec.types[type].values) {
      const auto [entry, is_new] = pools_.try_emplace({split, value.folder});
      if (!is_new) continue;
      const Path folder = Path(spec.splits[split].path) / value.folder;
      // Escaping a path against spreadsheets would break it; this spelling needs none.
      entry->second.folder = ((is_formula(folder.string() + "/") ? "." / folder : folder) / "").string();
      std::error_code error;
      const Path real = std::filesystem::canonical(root / folder, error);
      if (error) refuse_folder(root / folder, error.message());
      users[real].emplace_back(split, &entry->second);
    }
  }
  for (const auto& [folder, pools] : users) {
    std::set<std::size_t> splits;
    for (const auto& user : pools) splits.insert(user.first);
    const auto parts = divide(spec, folder, splits, random);
    for (const auto& [split, pool] : pools) pool->files = parts.at(split);
  }
}

}  // namespace interlock
