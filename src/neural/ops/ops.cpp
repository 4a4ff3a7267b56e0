#include "neural/ops/ops.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/tensor.h>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

#include <climits>

#include "base/error.h"
#include "base/parallel.h"
#include "neural/ops/backends.h"

namespace interlock {
namespace {

std::optional<Precision> choose_precision(const std::string& name) {
  if (name == "auto") return std::nullopt;
  for (const Precision precision : {Precision::float32, Precision::bf16, Precision::int8}) {
    if (name == to_string(precision)) return precision;
  }
  throw InputError("--precision is \"{}\"; use auto, float32, bf16 or int8", name);
}

at::Device choose_device(const std::string& name, const Team& team) {
  if (name == "cpu") return at::kCPU;
  const auto gpus = static_cast<int>(at::getNumGPUs());
  const auto gpu = [](int index) { return at::Device(at::kCUDA, static_cast<at::DeviceIndex>(index)); };
  if (gpus > 0 && (name == "auto" || name == "cuda")) return gpu(team.place_on_machine % gpus);
  if (name == "auto") return at::kCPU;
  for (int index = 0; index < gpus; ++index) {
    if (name == fmt::format("cuda:{}", index)) return gpu(index);
  }
  if (!name.starts_with("cuda")) throw InputError("--device is \"{}\"; use auto, cpu, cuda or cuda:N", name);
  throw InputError("--device is {}, but libtorch finds {} CUDA devices here; use --device cpu, or see docs/building.md",
                   name, gpus);
}

}  // namespace

Segments::Segments(const std::vector<std::int32_t>& starts, at::Device device)
    : offsets(at::tensor(starts, at::kInt).to(device)) {
  for (std::size_t i = 1; i < starts.size(); ++i) longest = std::max<std::int64_t>(longest, starts[i] - starts[i - 1]);
}

void Ops::each_batch(std::int64_t count, const std::function<void(std::int64_t)>& body) const {
  for (std::int64_t index = 0; index < count; ++index) body(index);
}

Tensor Ops::convolve(const Tensor& x, const Tensor& weight, std::int64_t stride) const {
  if (precision() == Precision::int8) throw InputError("sounds and images are not read in int8; use --precision auto");
  const at::ScalarType type = precision() == Precision::bf16 ? at::kBFloat16 : at::kFloat;
  // Unlike `contiguous`, this marks even a single plane as channels-last, which the later kernels then keep.
  return at::conv2d(x.to(type), weight.to(type).clone(at::MemoryFormat::ChannelsLast), {}, stride, weight.size(2) / 2);
}

std::shared_ptr<const Ops> make_ops(const DeviceOptions& options, Use use) {
  use_threads(options.threads);
  at::set_num_threads(options.threads > 0 ? options.threads : at::get_num_threads());
  const std::optional<Precision> precision = choose_precision(options.precision);
  const bool in_int8 = precision == Precision::int8;
  const at::Device device = choose_device(in_int8 && options.device == "auto" ? "cpu" : options.device, options.team);
  if (in_int8 && (use == Use::training || device.is_cuda()))
    throw InputError("--precision int8 is only for prediction on a CPU; use --precision auto");
  if (device.is_cuda()) return make_cuda_ops(device, precision, use);
#if defined(INTERLOCK_CORE_ONLY)
  throw InputError("this build has no CPU kernels, and needs a CUDA device");
#else
  return make_cpu_ops(precision, use);
#endif
}

const char* to_string(Precision precision) {
  return std::array{"float32", "bf16", "int8"}[static_cast<int>(precision)];
}

void keep_freed_memory() {
#if defined(__GLIBC__)
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  mallopt(M_ARENA_MAX, 1);
#endif
}

}  // namespace interlock
