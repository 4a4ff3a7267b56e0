#include "server/review/taking_turns.h"

#include <nlohmann/json.hpp>

namespace interlock::server {
namespace {

class QueuedScorer final : public Scorer {
 public:
  QueuedScorer(std::shared_ptr<const Scorer> inner, std::size_t labels, Worker& worker)
      : inner_(std::move(inner)), labels_(labels), worker_(worker) {}

  Matrix<float> logits(std::span<const std::string> texts, const Progress& /*progress*/) const override {
    constexpr std::size_t kTurn = 2;
    Matrix<float> all(0, labels_);
    for (std::size_t first = 0; first < texts.size(); first += kTurn) {
      const auto some = texts.subspan(first, std::min(kTurn, texts.size() - first));
      worker_.run(some.size(), [&] {
        const Matrix<float> rows = inner_->logits(some, {});
        for (std::size_t row = 0; row < rows.rows(); ++row) all.append(rows.row(row));
      });
    }
    return all;
  }

  Json settings() const override { return inner_->settings(); }
  void save(const Path& folder, const LabelNames& labels) const override { inner_->save(folder, labels); }

 private:
  std::shared_ptr<const Scorer> inner_;
  std::size_t labels_;
  Worker& worker_;
};

}  // namespace

TextModel taking_turns(TextModel model, Worker& worker) {
  model.scorer = std::make_shared<QueuedScorer>(model.scorer, model.labels.size(), worker);
  return model;
}

}  // namespace interlock::server
