#pragma once

#include "store/weights/safetensors.h"

namespace interlock {

// The tensors of a dictionary that `torch.save` wrote, in its ZIP format or the older one. No code in the file is run,
// and a file that would call anything but PyTorch's own maker of tensors is refused.
TensorFile read_torch_file(const Path& path);

}  // namespace interlock
