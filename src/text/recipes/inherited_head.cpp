#include "text/recipes/inherited_head.h"

#include <ATen/core/grad_mode.h>
#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/tensor.h>

#include "neural/encoders/predict.h"
#include "neural/encoders/weights.h"
#include "text/recipes/recipe.h"

namespace interlock {
namespace {

// It has a row for each label, or under label attention two blocks of such rows.
bool is_output(const std::string& weight) {
  return weight.starts_with("classifier.") || weight.starts_with(std::string(kLabelAttention) + "dense.");
}

void copy_weights(const Inheritance& inheritance, const Classifier& classifier) {
  const at::NoGradGuard no_gradients;
  const WeightSource stored = stored_weights(inheritance.ancestor().folder);
  const auto before = static_cast<std::int64_t>(inheritance.ancestor().model.labels.size());
  const std::int64_t labels = classifier.labels();
  for (const auto& [name, weight] : classifier.weights()) {
    std::vector<std::int64_t> shape = weight.sizes().vec();
    if (!is_output(name)) {
      weight.copy_(stored(name, shape));
      continue;
    }
    const std::int64_t blocks = shape[0] / labels;
    shape[0] = blocks * before;
    const Tensor old = stored(name, shape);
    for (std::int64_t row = 0; row < blocks * labels; ++row) {
      if (const std::optional<std::size_t> source = inheritance.sources()[row % labels])
        weight.select(0, row).copy_(old.select(0, row / labels * before + static_cast<std::int64_t>(*source)));
    }
  }
}

}  // namespace

InheritedHead::InheritedHead(const Inheritance& inheritance, const Classifier& classifier,
                             const std::vector<Encoding>& encodings, const DeviceOptions& device,
                             const Progress& progress)
    : answers_(encodings.size(), inheritance.sources().size()),
      counted_(answers_),
      has_new_labels_(!std::ranges::all_of(inheritance.sources(), &std::optional<std::size_t>::has_value)) {
  copy_weights(inheritance, classifier);
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < counted_.rows(); ++row) {
    for (std::size_t label = 0; label < counted_.columns(); ++label)
      counted_(row, label) =
          inheritance.sources()[label] && inheritance.reports().labels(row, label) == Truth::unknown ? 1 : 0;
    if (std::ranges::count(counted_.row(row), 1) > 0) rows.push_back(row);
  }
  if (rows.empty()) return;
  const Matrix<float> scores = to_scores(predict_logits(classifier.frozen(make_ops(device, Use::prediction)),
                                                        select(tokens_of(encodings), rows), progress));
  for (std::size_t i = 0; i < rows.size(); ++i) std::ranges::copy(scores.row(i), answers_.row(rows[i]).begin());
}

Tensor InheritedHead::loss(const Tensor& logits, std::span<const std::size_t> rows) const {
  const auto batch = [&](const Matrix<float>& all) {
    const Matrix<float> own = all.select(rows);
    return at::tensor(at::ArrayRef(own.values().data(), own.values().size())).to(logits.device()).view_as(logits);
  };
  // Summed over the labels, so that the many old ones outweigh a few new ones in the encoder.
  return at::binary_cross_entropy_with_logits(logits, batch(answers_), batch(counted_)).mul(logits.size(1));
}

double InheritedHead::rate_factor(const std::string& weight) const {
  return has_new_labels_ && is_output(weight) ? 1 / kCatchUpRate : 1;
}

}  // namespace interlock
