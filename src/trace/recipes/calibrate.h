#pragma once

#include "trace/recipes/likelihood.h"

namespace interlock {

// Logits for some of a Sequences' files.
using LogitsOf = std::function<Matrix<float>(std::span<const std::size_t> files)>;

// The temperature and the floor under which the annotations of held-out data are likeliest.
Calibration calibrate(const Likelihood& held_out, const Knowledge& knowledge, const Classes& classes,
                      const LogitsOf& logits_of);

// Calibration::offsets, from how common the classes are among the examples: by annotation, or else by the network.
std::vector<double> class_offsets(const Likelihood& training, const Knowledge& knowledge, const Classes& classes,
                                  const Calibration& calibration, const LogitsOf& logits_of);

}  // namespace interlock
