#include "neural/encoders/weights.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/empty.h>

#include "base/hash.h"
#include "store/weights/torch_file.h"

namespace interlock {
namespace {

// A bare encoder's weights lack the family's prefix, and the first BERT checkpoints name a norm's gamma and beta.
std::vector<std::string> spellings(const std::string& name, const Family& family) {
  std::vector<std::string> names{name};
  const std::string stem = name.substr(0, name.rfind('.'));
  if (stem.ends_with("LayerNorm")) names.push_back(stem + (name.ends_with(".bias") ? ".beta" : ".gamma"));
  const std::string prefix = std::string(family.names.prefix) + ".";
  if (name.starts_with(prefix)) {
    for (const std::string& full : std::vector(names)) names.push_back(full.substr(prefix.size()));
  }
  return names;
}

std::pair<Path, TensorFile> read_pretrained(const Path& folder) {
#if !defined(INTERLOCK_CORE_ONLY)
  if (!std::filesystem::exists(folder / kWeightsFile))
    return {folder / kTorchWeightsFile, read_torch_file(folder / kTorchWeightsFile)};
#endif
  return {folder / kWeightsFile, read_safetensors(folder / kWeightsFile)};
}

}  // namespace

WeightSource random_weights(std::uint64_t seed) {
  return [seed](const std::string& name, at::IntArrayRef shape) {
    const Tensor weight = at::empty(shape, at::kFloat);
    if (shape.size() == 1) return weight.fill_(name.ends_with(".bias") ? 0 : 1);
    return weight.normal_(0, 0.02, at::detail::createCPUGenerator(hash64(name, seed)));
  };
}

WeightSource stored_weights(const Path& folder) {
  const Path path = folder / kWeightsFile;
  return [path, file = read_safetensors(path)](const std::string& name, at::IntArrayRef shape) {
    return load_tensor(file, path, name, shape);
  };
}

WeightSource pretrained_weights(const Path& folder, const Family& family, std::uint64_t seed) {
  const auto [source, tensors] = read_pretrained(folder);
  return [path = source, file = tensors, &family, seed](const std::string& name, at::IntArrayRef shape) {
    if (name.starts_with("classifier.") || name.starts_with(kLabelAttention)) return random_weights(seed)(name, shape);
    for (const std::string& spelling : spellings(name, family)) {
      if (file.tensors.contains(spelling)) return load_tensor(file, path, spelling, shape);
    }
    return name.starts_with(family.names.pooler) ? random_weights(seed)(name, shape)
                                                 : load_tensor(file, path, name, shape);
  };
}

void save_classifier(const Path& folder, const Classifier& classifier, const std::vector<std::string>& labels) {
  write_config(folder, classifier.config(), labels);
  save_tensors(folder / kWeightsFile, classifier.weights(), {{"format", "pt"}});
}

}  // namespace interlock
