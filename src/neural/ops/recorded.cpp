#include "neural/ops/recorded.h"

#include <torch/csrc/autograd/custom_function.h>

namespace interlock {
namespace {

using torch::autograd::AutogradContext;

// One autograd function serves every kernel.
struct Recorded : torch::autograd::Function<Recorded> {
  struct Backward : torch::CustomClassHolder {
    explicit Backward(decltype(Computed::backward) function) : run(std::move(function)) {}
    decltype(Computed::backward) run;
  };

  static Tensor forward(AutogradContext* context, at::TensorList /*inputs*/, Computed* pass) {
    context->saved_data["backward"] =
        c10::IValue::make_capsule(c10::make_intrusive<Backward>(std::move(pass->backward)));
    return pass->out;
  }

  static Tensors backward(AutogradContext* context, const Tensors& d_out) {
    // Taken out, so that what the pass kept is freed as soon as it has been used.
    const auto kept = std::exchange(context->saved_data["backward"], {}).toCapsule();
    Tensors gradients = static_cast<Backward&>(*kept).run(d_out.front().contiguous());
    gradients.emplace_back();  // For `pass`.
    return gradients;
  }
};

}  // namespace

bool wants_gradient(const Tensors& inputs) {
  return at::GradMode::is_enabled() && std::ranges::any_of(inputs, &Tensor::requires_grad);
}

Tensor record(const Tensors& inputs, Computed pass) {
  return wants_gradient(inputs) ? Recorded::apply(at::TensorList(inputs), &pass) : pass.out;
}

}  // namespace interlock
