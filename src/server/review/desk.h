#pragma once

#include <chrono>
#include <mutex>

#include "server/review/options.h"
#include "server/service.h"
#include "text/review/log.h"
#include "text/review/rule_book.h"

namespace interlock::server {

// Answers the review page's calls from a log and the service's first text model, on any number of threads.
// A report's suggestion is always that of the model that is served now, whichever one queued it.
class ReviewDesk {
 public:
  // The service must have a text model, and outlive this.
  ReviewDesk(Service& service, const ReviewOptions& options);

  Reply load(const Call& call);
  Reply queue(const Call& call);
  Reply open(const Call& call);
  Reply evidence(const Call& call);
  Reply check(const Call& call);
  Reply decide(const Call& call);
  Reply download(const Call& call);

 private:
  // So that two reviewers are not sent to the same report. It forbids nothing.
  struct Claim {
    std::string reviewer;
    std::int64_t report = 0;
    std::chrono::steady_clock::time_point since;
  };

  LoggedReport require_report(std::int64_t number) const;
  void claim(std::string reviewer, std::int64_t report);
  std::string claimant(std::int64_t report);

  Worker& worker_;
  const ServedText& text_;
  TextModel explained_;
  double random_share_;
  RuleBook rules_;
  ReviewLog log_;
  std::mutex claiming_;
  std::vector<Claim> claims_;  // Oldest first, and one for each reviewer.
};

}  // namespace interlock::server
