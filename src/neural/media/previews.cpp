#include "neural/media/previews.h"

#include <openssl/evp.h>
#include <png.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "neural/media/images.h"
#include "neural/media/sounds.h"

namespace interlock {

std::string image_preview(const Path& path, int side) {
  const Image image = read_image(path, describe_image(path).channels);
  const std::int64_t block = (std::max(image.width, image.height) - 1) / side + 1;
  const std::int64_t width = (image.width - 1) / block + 1, height = (image.height - 1) / block + 1;
  std::vector<double> sums(width * height * image.channels), counts(sums.size());
  for (std::int64_t i = 0; i < std::ssize(image.pixels); ++i) {
    const std::int64_t y = i / image.channels / image.width, x = i / image.channels % image.width;
    const std::int64_t place = (y / block * width + x / block) * image.channels + i % image.channels;
    sums[place] += image.pixels[i];
    ++counts[place];
  }
  std::vector<std::uint8_t> pixels(sums.size());
  std::ranges::transform(sums, counts, pixels.begin(),
                         [](double sum, double count) { return static_cast<std::uint8_t>(sum / count); });

  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<png_uint_32>(width),
                .height = static_cast<png_uint_32>(height),
                .format = static_cast<png_uint_32>(image.channels == 1 ? PNG_FORMAT_GRAY : PNG_FORMAT_RGB)};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::vector<std::uint8_t> bytes(size);
  if (png_image_write_to_memory(&png, bytes.data(), &size, 0, pixels.data(), 0, nullptr) == 0)
    throw Failure("{}: cannot make a preview: {}", path.string(), png.message);
  std::vector<std::uint8_t> text(4 * (size / 3 + 1) + 1);
  return {text.begin(), text.begin() + EVP_EncodeBlock(text.data(), bytes.data(), static_cast<int>(size))};
}

std::vector<float> sound_preview(const Path& path, std::size_t parts) {
  const std::vector<float> samples = read_sound(path, sample_rate_of(path));
  std::vector<float> peaks(parts);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    float& peak = peaks[i * parts / samples.size()];
    peak = std::max(peak, std::abs(samples[i]));
  }
  if (const float highest = std::ranges::max(peaks); highest > 0) {
    for (float& peak : peaks) peak /= highest;
  }
  return peaks;
}

}  // namespace interlock
