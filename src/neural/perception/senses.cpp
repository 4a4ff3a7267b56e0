#include "neural/perception/senses.h"

#include <algorithm>

#include "base/error.h"
#include "neural/media/images.h"
#include "neural/media/sounds.h"

namespace interlock {

bool Sense::is_valid() const {
  const bool sound_is_valid = channels == 1 && kept == size && sample_rate >= kMinRate && sample_rate <= kMaxRate;
  return size >= kMinSize && size <= kMaxSize && kept >= 1 && kept <= size && (channels == 1 || channels == 3) &&
         (medium == Medium::image || sound_is_valid);
}

std::vector<Sense> choose_senses(std::span<const Path> files, const SenseOptions& options) {
  constexpr int kPaperSize = 224;
  constexpr int kSmallImage = 64;
  constexpr int kSmallSound = 32;
  constexpr int kHighestRate = 48'000;
  std::int64_t side = 0;
  std::int64_t channels = 1;
  std::vector<int> rates;
  for (const Path& file : files) {
    if (medium_of(file) == Medium::sound) {
      rates.push_back(sample_rate_of(file));
    } else {
      const Image image = describe_image(file);
      side = std::max({side, image.height, image.width});
      channels = std::max(channels, image.channels);
    }
  }

  const bool small = options.backbone == Backbone::small;
  std::vector<Sense> senses;
  if (side > 0) {
    const std::int64_t own = std::clamp<std::int64_t>(side, Sense::kMinSize, kSmallImage);
    const std::int64_t size = options.size.value_or(small ? own : kPaperSize);
    senses.push_back({Medium::image, options.backbone, size, small ? size : std::min(size, side), channels});
  }
  if (!rates.empty()) {
    // At the lowest rate, no band tells one recorder from another.
    const int rate = options.sample_rate.value_or(std::clamp(std::ranges::min(rates), Sense::kMinRate, kHighestRate));
    const std::int64_t size = options.size.value_or(small ? kSmallSound : kPaperSize);
    senses.push_back({Medium::sound, options.backbone, size, size, 1, rate});
  }
  return senses;
}

Medium medium_of(const Path& path) {
  // Opening a pipe or a device could wait for ever.
  std::error_code error;
  if (std::filesystem::is_other(path, error)) throw InputError(Location{path}, "a stimulus must be a regular file");
  return is_image(path) ? Medium::image : Medium::sound;
}

const char* to_string(Medium medium) { return medium == Medium::image ? "image" : "sound"; }
const char* to_string(Backbone backbone) { return backbone == Backbone::small ? "small" : "resnet18"; }

}  // namespace interlock
