#pragma once

#include "text/recipes/train.h"

// The results that a page about a classifier shows.
namespace interlock {

struct DetailOptions {
  bool quote = false;  // Without it, the details hold no word of any report.
};

// `evaluation_json`, with each label's `counts`, and `bins`, `mistakes`, `months`, `epochs` and `drift`. The last is
// null for a model that keeps no profile. `reports` are those that were evaluated.
Json evaluation_details(const Evaluation& evaluation, const TextModel& model, const Reports& reports,
                        const DetailOptions& options = {});

// The same for the held-out reports, if there are any, on top of `training_json`. `months` counts every report, and
// `sizes` is a learning curve of n-grams over the number of reports, which takes about as long as training those.
Json training_details(const Training& training, const Reports& reports, const DetailOptions& options = {});

}  // namespace interlock
