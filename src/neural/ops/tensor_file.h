#pragma once

#include <ATen/core/Tensor.h>

#include <functional>
#include <map>
#include <string>

#include "store/weights/safetensors.h"

namespace interlock {

using NamedTensors = std::map<std::string, at::Tensor>;

// Supplies the weight of the given name and shape.
using WeightSource = std::function<at::Tensor(const std::string& name, at::IntArrayRef shape)>;

// A float32 copy on the CPU of the named tensor of `file`, which was read from `path`.
// Throws an InputError if it is missing, is not floating-point, or has another shape.
at::Tensor load_tensor(const TensorFile& file, const Path& path, const std::string& name, at::IntArrayRef shape);

// Writes float32 tensors as safetensors, atomically.
void save_tensors(const Path& path, const NamedTensors& tensors, std::map<std::string, std::string> metadata);

}  // namespace interlock
