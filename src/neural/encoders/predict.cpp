#include "neural/encoders/predict.h"

#include <ATen/core/grad_mode.h>

namespace interlock {

Matrix<float> predict_logits(const Classifier& classifier, std::span<const Tokens> reports, const Progress& progress) {
  const at::NoGradGuard no_gradients;
  Matrix<float> logits(reports.size(), classifier.labels());
  for (std::size_t first = 0, end = 0; first < reports.size(); first = end) {
    for (std::size_t tokens = 0; end < reports.size() && tokens < classifier.ops().batch_tokens(); ++end) {
      tokens += reports[end].size();
    }
    const Tensor batch = classifier.logits(reports.subspan(first, end - first)).cpu().contiguous();
    std::copy_n(batch.const_data_ptr<float>(), batch.numel(), &logits(first, 0));
    progress.advance("Scoring", static_cast<double>(end), static_cast<double>(reports.size()));
  }
  return logits;
}

}  // namespace interlock
