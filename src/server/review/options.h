#pragma once

#include "base/files.h"

namespace interlock::server {

struct ReviewOptions {
  Path review;
  double random_share = 0.2;
  std::size_t max_upload = std::size_t{64} << 20;

  void describe(auto&& option) {
    option("review", review, "Serve the review page at /review, and keep its decisions in this SQLite file");
    option("random_share", random_share, "The share of loaded reports that are reviewed as a random sample");
    option("max_upload", max_upload, "Refuse a file of reports of more bytes, with 413");
  }
};

}  // namespace interlock::server
