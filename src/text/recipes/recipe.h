#pragma once

#include "neural/encoders/config.h"
#include "text/recipes/options.h"

// What a recipe chooses where the options leave it free.
namespace interlock {

enum class Hardware { cpu, gpu };

std::string choose_encoder(const TrainOptions& options, Hardware hardware);

int choose_max_tokens(const TrainOptions& options, Hardware hardware, const EncoderConfig& config);

Schedule choose_schedule(const TrainOptions& options, const EncoderConfig& config, std::size_t examples);

}  // namespace interlock
