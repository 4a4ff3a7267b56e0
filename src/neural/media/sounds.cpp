#include "neural/media/sounds.h"

#include <sndfile.h>
#include <soxr.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>
#include <numeric>

#include "base/error.h"

namespace interlock {
namespace {

using SoundFile = std::unique_ptr<SNDFILE, int (*)(SNDFILE*)>;

SoundFile open_sound(const Path& path, SF_INFO& info) {
  static std::mutex mutex;  // libsndfile keeps the cause of a failure to open in one place for all threads.
  const std::scoped_lock lock(mutex);
  SoundFile file(sf_open(path.c_str(), SFM_READ, &info), sf_close);
  if (!file) {
    throw InputError(Location{path}, "this is no PNG or JPEG image, and no WAV, FLAC or Ogg sound: {}",
                     sf_strerror(nullptr));
  }
  return file;
}

std::vector<float> resampled(const std::vector<float>& samples, double from, double to) {
  std::vector<float> out(static_cast<std::size_t>(std::ceil(static_cast<double>(samples.size()) * to / from)));
  const soxr_error_t error = soxr_oneshot(from, to, 1, samples.data(), samples.size(), nullptr, out.data(), out.size(),
                                          nullptr, nullptr, nullptr, nullptr);
  if (error != nullptr) throw Failure("cannot resample a sound: {}", error);
  return out;
}

}  // namespace

int sample_rate_of(const Path& path) {
  SF_INFO info{};
  open_sound(path, info);
  return info.samplerate;
}

std::vector<float> read_sound(const Path& path, int rate) {
  SF_INFO info{};
  const SoundFile file = open_sound(path, info);
  const std::int64_t most = std::min(kMaxSamples, kMaxSamples * info.samplerate / rate);
  const bool has_length = info.frames != SF_COUNT_MAX;
  const auto limit = [&](std::int64_t frames) {
    if (frames > most) throw InputError(Location{path}, "this sound is over the limit of {} s", most / info.samplerate);
  };
  if (has_length) limit(info.frames);

  constexpr std::int64_t kBlock = 4096;
  std::vector<float> block(kBlock * info.channels);
  std::vector<float> samples;
  while (const std::int64_t frames = sf_readf_float(file.get(), block.data(), kBlock)) {
    for (auto frame = block.begin(); frame != block.begin() + frames * info.channels; frame += info.channels) {
      samples.push_back(std::accumulate(frame, frame + info.channels, 0.0F) / static_cast<float>(info.channels));
    }
    limit(std::ssize(samples));
  }
  const auto is_sample = [](float value) { return std::abs(value) < 1e10F; };
  if (sf_error(file.get()) != 0 || (has_length && std::ssize(samples) < info.frames) ||
      !std::ranges::all_of(samples, is_sample)) {
    throw InputError(Location{path}, "this sound is damaged or cut short");
  }
  if (samples.empty()) throw InputError(Location{path}, "this sound has no samples");
  return info.samplerate == rate ? samples : resampled(samples, info.samplerate, rate);
}

void write_sound(const Path& path, std::span<const float> samples, int rate) {
  SF_INFO info{.samplerate = rate, .channels = 1, .format = SF_FORMAT_WAV | SF_FORMAT_PCM_16};
  const SoundFile file(sf_open(path.c_str(), SFM_WRITE, &info), sf_close);
  if (!file || sf_write_float(file.get(), samples.data(), std::ssize(samples)) != std::ssize(samples)) {
    throw Failure("cannot write {}: {}", path.string(), sf_strerror(file.get()));
  }
}

}  // namespace interlock
