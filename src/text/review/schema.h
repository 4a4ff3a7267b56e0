#pragma once

#include "base/labels.h"
#include "text/review/database.h"

namespace interlock {

// Throws an InputError unless the file is a review log of a version that this program reads.
Database open_review_database(const Path& path);

// The same, but a missing or empty file becomes a log of these labels, which only its owner can read.
Database open_or_create_review_database(const Path& path, const LabelNames& labels);

}  // namespace interlock
