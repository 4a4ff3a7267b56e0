#include "neural/training/checkpoint.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/hash.h"
#include "base/json.h"

namespace interlock {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EpochResult, loss, score, parts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(History, epochs, best_epoch)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunPosition, steps, epoch_loss, history)

namespace {

constexpr const char* kFormat = "interlock-checkpoint-1";

std::string checksum(const std::string& position, const NamedTensors& tensors) {
  std::uint64_t hash = hash64(position);
  for (const auto& [name, tensor] : tensors) {
    const at::Tensor values = tensor.detach().cpu().contiguous();
    hash = hash64({static_cast<const char*>(values.const_data_ptr()), values.nbytes()}, hash);
  }
  return fmt::format("{:016x}", hash);
}

}  // namespace

void write_checkpoint(const Checkpoints& checkpoints, const RunPosition& position, const NamedTensors& tensors) {
  const std::string place = Json(position).dump();
  save_tensors(checkpoints.file, tensors,
               {{"format", kFormat},
                {"fingerprint", checkpoints.fingerprint},
                {"pace", Json(checkpoints.pace).dump()},
                {"position", place},
                {"checksum", checksum(place, tensors)}});
}

double stored_pace(const Checkpoints& checkpoints) {
  if (!checkpoints.resume || !std::filesystem::exists(checkpoints.file)) return 0;
  return std::max(0.0, std::strtod(read_safetensors(checkpoints.file).metadata["pace"].c_str(), nullptr));
}

RunPosition read_checkpoint(const Checkpoints& checkpoints, const NamedTensors& tensors) {
  const Location where{checkpoints.file};
  TensorFile file = read_safetensors(checkpoints.file);
  if (file.metadata["format"] != kFormat) throw InputError(where, "this is no checkpoint that this version reads");
  if (file.metadata["fingerprint"] != checkpoints.fingerprint) {
    throw InputError(where,
                     "this checkpoint was made with other data, rules or options; repeat the command that made it, "
                     "or start again with --overwrite in place of --resume");
  }
  for (const auto& [name, tensor] : tensors) {
    tensor.detach().copy_(load_tensor(file, checkpoints.file, name, tensor.sizes()));
  }
  if (file.metadata["checksum"] != checksum(file.metadata["position"], tensors)) {
    throw InputError(where, "this checkpoint is damaged; start again with --overwrite in place of --resume");
  }
  return Json::parse(file.metadata["position"]).get<RunPosition>();
}

}  // namespace interlock
