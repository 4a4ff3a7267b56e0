#pragma once

#include "data/specs/spec.h"

namespace interlock {

// Fills each folder of stimuli that the spec names, under `root`, with `clips` noisy alarm tones of a kind of its own,
// so that a spec can be tried before anything has been recorded. Returns their number.
// Throws an InputError, before it writes anything, if one of the folders exists or lies outside `root`.
std::size_t synthesise_sounds(const Spec& spec, const Path& root, int clips);

}  // namespace interlock
