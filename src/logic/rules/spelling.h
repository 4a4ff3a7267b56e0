#pragma once

#include <string_view>

namespace interlock {

// These decide whether to stop a user, so they are far stricter than `did_you_mean`, which only advises: a taxonomy
// is full of real neighbours, such as Runway Incursion and Runway Excursion, or class14 and class15.

// Whether the names differ only in punctuation, or by one letter changed, added, dropped or swapped with the next.
bool differ_by_a_slip(std::string_view a, std::string_view b);

// Whether `typed` is some or all of the words of `name`, in order, with or without misspellings.
bool may_stand_for(std::string_view typed, std::string_view name);

}  // namespace interlock
