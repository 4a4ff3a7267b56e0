#pragma once

#include <string>
#include <vector>

#include "base/files.h"

// Small likenesses of stimuli, for a page.
namespace interlock {

// A PNG of at most `side` pixels each way, in base 64.
std::string image_preview(const Path& path, int side);

// The peak of each of so many equal parts of a sound, as a share of the highest.
std::vector<float> sound_preview(const Path& path, std::size_t parts);

}  // namespace interlock
