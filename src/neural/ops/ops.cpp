#include "neural/ops/ops.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/ops/tensor.h>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

#include <climits>

#include "base/error.h"
#include "neural/ops/backends.h"

namespace interlock {
namespace {

std::optional<Precision> choose_precision(const std::string& name) {
  if (name == "auto") return std::nullopt;
  for (const Precision precision : {Precision::float32, Precision::bf16}) {
    if (name == to_string(precision)) return precision;
  }
  throw InputError("--precision is \"{}\"; use auto, float32 or bf16", name);
}

at::Device choose_device(const std::string& name) {
  if (name == "cpu") return at::kCPU;
  const auto gpus = static_cast<int>(at::getNumGPUs());
  if (name == "auto") return gpus > 0 ? at::Device(at::kCUDA, 0) : at::kCPU;
  for (int index = 0; index < gpus; ++index) {
    if (name == "cuda" || name == fmt::format("cuda:{}", index))
      return {at::kCUDA, static_cast<at::DeviceIndex>(index)};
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

void use_threads(const DeviceOptions& options) {
  constexpr int kMaxThreads = 1024;
  if (options.threads < 0 || options.threads > kMaxThreads) {
    throw InputError("--threads must be from 0 to {}", kMaxThreads);
  }
  at::set_num_threads(options.threads > 0 ? options.threads : at::get_num_threads());
}

std::shared_ptr<const Ops> make_ops(const DeviceOptions& options, Use use) {
  use_threads(options);
  const std::optional<Precision> precision = choose_precision(options.precision);
  const at::Device device = choose_device(options.device);
  if (device.is_cuda()) return make_cuda_ops(device, precision, use);
#if defined(INTERLOCK_CORE_ONLY)
  throw InputError("this build has no CPU kernels, and needs a CUDA device");
#else
  return make_cpu_ops(precision);
#endif
}

const char* to_string(Precision precision) { return precision == Precision::bf16 ? "bf16" : "float32"; }

void keep_freed_memory() {
#if defined(__GLIBC__)
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  mallopt(M_ARENA_MAX, 1);
#endif
}

}  // namespace interlock
