#pragma once

#include "store/hub/hub.h"
#include "text/recipes/fit.h"

namespace interlock {

// Settles what the course's options leave open for a transformer: the encoder and its schedule, and under a budget its
// layers and steps, from a few timed steps on this machine. Returns the encoder's files.
// If no encoder was named and none can be trained in the time, the options are left asking for n-grams.
Pretrained plan_course(TextCourse& course, const Lesson& lesson);

}  // namespace interlock
