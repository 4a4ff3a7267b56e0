#pragma once

#include "neural/encoders/config.h"
#include "text/recipes/options.h"

// What a recipe chooses where the options leave it free.
namespace interlock {

enum class Hardware { cpu, gpu };

// The last pass of the default recipe, which learns the held-out reports.
inline constexpr double kCatchUpRate = 0.2;
inline constexpr std::size_t kOldForEachNew = 2;

std::string choose_encoder(const TrainOptions& options, Hardware hardware);

// With the length, the window, the epochs and the rate that suit this pretrained encoder and so many examples.
TrainOptions suited_to(TrainOptions options, const EncoderConfig& pretrained, std::size_t examples);

// The three below take options that `suited_to` gave.
EncoderConfig as_trained(EncoderConfig pretrained, const TrainOptions& options);

Schedule schedule_of(const TrainOptions& options);

// Of the learning rate, for one weight.
double rate_factor(const std::string& weight, const EncoderConfig& trained);

}  // namespace interlock
