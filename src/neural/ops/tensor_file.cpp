#include "neural/ops/tensor_file.h"

#include <ATen/ops/empty.h>
#include <fmt/ranges.h>

#include <cstring>

#include "base/error.h"

namespace interlock {

at::Tensor load_tensor(const TensorFile& file, const Path& path, const std::string& name, at::IntArrayRef shape) {
  static const std::map<std::string, at::ScalarType> kTypes{
      {"F64", at::kDouble}, {"F32", at::kFloat}, {"F16", at::kHalf}, {"BF16", at::kBFloat16}};
  const auto found = file.tensors.find(name);
  if (found == file.tensors.end()) throw InputError(Location{path}, "it has no tensor named {}", name);
  const TensorView& stored = found->second;
  if (!kTypes.contains(stored.dtype)) {
    throw InputError(Location{path}, "{} holds {}, which is no floating-point type that we read", name, stored.dtype);
  }
  if (shape != stored.shape) {
    throw InputError(Location{path}, "{} has the shape {}, where the model needs {}", name, stored.shape, shape.vec());
  }
  const at::Tensor copy = at::empty(shape, kTypes.at(stored.dtype));
  std::memcpy(copy.data_ptr(), stored.bytes.data(), copy.nbytes());
  return copy.to(at::kFloat);
}

void save_tensors(const Path& path, const NamedTensors& tensors, std::map<std::string, std::string> metadata) {
  TensorFile file{.metadata = std::move(metadata)};
  std::vector<at::Tensor> on_cpu;
  for (const auto& [name, tensor] : tensors) {
    const at::Tensor& values = on_cpu.emplace_back(tensor.detach().cpu().contiguous());
    file.tensors[name] = {"F32", values.sizes().vec(),
                          std::as_bytes(std::span(values.const_data_ptr<float>(), values.numel()))};
  }
  write_safetensors(path, file);
}

}  // namespace interlock
