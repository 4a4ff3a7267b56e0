#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/files.h"

namespace interlock {

enum class Medium { image, sound };
enum class Backbone { small, resnet18 };

// How the files of one medium become a network's input.
struct Sense {
  static constexpr int kMinSize = 16;
  static constexpr int kMaxSize = 1024;
  static constexpr int kMinRate = 100;
  static constexpr int kMaxRate = 384'000;

  Medium medium = Medium::image;
  Backbone backbone = Backbone::small;
  std::int64_t size = 0;      // The side of the square that the network sees.
  std::int64_t kept = 0;      // The side at which a stimulus is kept in memory.
  std::int64_t channels = 1;  // That it is kept with.
  int sample_rate = 0;

  bool is_valid() const;
};

struct SenseOptions {
  Backbone backbone = Backbone::small;
  std::optional<int> size;
  std::optional<int> sample_rate;
};

// One for each medium among the files, of which it reads only the headers.
std::vector<Sense> choose_senses(std::span<const Path> files, const SenseOptions& options);

// Throws an InputError for anything but a regular file.
Medium medium_of(const Path& path);

const char* to_string(Medium medium);
const char* to_string(Backbone backbone);

}  // namespace interlock
