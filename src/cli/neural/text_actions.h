#pragma once

#include "cli/text_commands.h"

namespace interlock::cli {

void train_text(const TextRequest& request);
void evaluate_text(const TextRequest& request);
void predict_text(const TextRequest& request);
void monitor_text(const TextRequest& request);

}  // namespace interlock::cli
