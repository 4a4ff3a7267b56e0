#include "trace/synthesise.h"

#include <cmath>
#include <map>
#include <numbers>

#include "base/hash.h"
#include "base/option_checks.h"
#include "base/random.h"
#include "neural/media/sounds.h"

namespace interlock {
namespace {

constexpr int kRate = 8000;

// A kind has a pitch, a glide and a number of pulses. Each clip varies those a little, and its loudness and noise a
// lot.
std::vector<float> alarm(std::size_t kind, Random random) {
  const auto between = [&](double low, double high) { return low + (high - low) * random.uniform(); };
  const double pitch = 300 * std::pow(1.17, kind % 11) * between(0.95, 1.05);
  const double glide = (static_cast<double>(kind % 3) - 1) * between(0.3, 0.5);
  const auto pulses = static_cast<double>(kind % 4 + 1);
  const double loudness = between(0.1, 0.5);
  const double noise = loudness * between(0.05, 0.8);
  std::vector<float> samples(static_cast<std::size_t>(kRate * between(0.3, 0.6)));
  double phase = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double time = static_cast<double>(i) / static_cast<double>(samples.size());
    phase += 2 * std::numbers::pi * pitch * (1 + glide * (time - 0.5)) / kRate;
    const double envelope = std::pow(std::sin(std::numbers::pi * pulses * time), 2);
    samples[i] = loudness * envelope * (0.7 * std::sin(phase) + 0.3 * std::sin(2 * phase)) + noise * between(-1, 1);
  }
  return samples;
}

}  // namespace

std::size_t synthesise_sounds(const Spec& spec, const Path& root, int clips) {
  require_within("clips", clips, 1, 100'000);
  std::map<std::string, std::size_t> kinds;
  std::map<Path, std::size_t> folders;
  for (const Spec::Variable& variable : spec.variables) {
    std::map<std::string, std::size_t> own;  // A value sounds the same in every split, whatever its folder there.
    for (std::size_t split = 0; split < spec.splits.size(); ++split) {
      const Spec::Type& type = spec.types[variable.types[split]];
      for (std::size_t i = 0; type.has_stimuli && i < type.values.size(); ++i) {
        const Spec::Value& value = type.values[i];
        const std::size_t kind =
            own.emplace(value.name, kinds.emplace(value.folder, kinds.size()).first->second).first->second;
        folders.emplace((Path(spec.splits[split].path) / value.folder).lexically_normal(), kind);
      }
    }
  }
  if (folders.empty())
    throw InputError(Location{spec.file}, "this spec needs splits, and a type with folders of stimuli");
  for (const auto& [folder, kind] : folders) {
    if (folder.is_absolute() || *folder.begin() == "..") {
      throw InputError(Location{spec.file}, "the folder {} is not inside the output folder", folder.string());
    }
    if (std::filesystem::exists(root / folder)) {
      throw InputError(Location{root / folder}, "this exists, and may hold real recordings; write to another folder");
    }
  }
  for (const auto& [folder, kind] : folders) {
    std::filesystem::create_directories(root / folder);
    for (int clip = 0; clip < clips; ++clip) {
      write_sound(root / folder / fmt::format("{}.wav", clip), alarm(kind, Random(hash64(folder.string())).fork(clip)),
                  kRate);
    }
  }
  return folders.size() * clips;
}

}  // namespace interlock
