#include <ATen/Parallel.h>

#include "base/hash.h"
#include "neural/encoders/predict.h"
#include "neural/encoders/windows.h"
#include "neural/fixtures.h"

namespace interlock {
namespace {

// Larger than Transformers' initial weights, so that every part of the network matters to the output.
Tensor lively_weight(const std::string& name, at::IntArrayRef shape) {
  return test::random_tensor(shape, hash64(name)).detach().mul(0.2).add(shape.size() == 1 && name.ends_with("weight"));
}

// Each family, and each again with label attention.
std::vector<EncoderConfig> configs() {
  std::vector<EncoderConfig> all;
  for (std::size_t family = 0; family < families().size(); ++family) {
    all.push_back(test::tiny_config(family));
    all.emplace_back(test::tiny_config(family)).window = 24;
  }
  return all;
}

void check_classifier(const std::shared_ptr<const Ops>& ops, double tolerance) {
  const auto ids = test::random_reports({3, 17, 160, 2, 64});
  const std::vector<Tokens> reports(ids.begin(), ids.end());
  for (const EncoderConfig& config : configs()) {
    const Classifier ours(config, 5, lively_weight, ops);
    const Classifier twin(config, 5, lively_weight, test::plain_ops());
    const Tensor logits = ours.logits(reports);
    const Tensor expected = twin.logits(reports);
    CHECK(test::error(logits, expected) < tolerance);
    logits.square().sum().backward();
    expected.square().sum().backward();
    for (const auto& [name, weight] : ours.weights()) {
      // A key's bias moves all of a query's scores alike, so its gradient is rounding error alone.
      if (name.ends_with(std::string(ours.config().family->names.key) + ".bias")) continue;
      CHECK_MESSAGE(test::error(weight.grad(), twin.weights().at(name).grad()) < tolerance, name);
    }
  }
}

DEVICE_TEST_CASE("a classifier equals its twin") { check_classifier(test::float_ops(device), 1e-4); }

DEVICE_TEST_CASE("a classifier in bf16 is near its twin") {
  SKIP_UNLESS(test::can_run(device, "bf16"), "the hardware has no bf16");
  check_classifier(make_ops({.device = device, .precision = "bf16"}, Use::training), 0.2);
}

DEVICE_TEST_CASE("a classifier predicts nearly the same in int8 on the CPU") {
  SKIP_UNLESS(test::can_run("cpu", "float32"), "no CPU kernels");
  const auto ids = test::random_reports({3, 17, 160, 2, 64});
  const std::vector<Tokens> reports(ids.begin(), ids.end());
  for (const EncoderConfig& config : configs()) {
    const Classifier exact(config, 5, random_weights(0), test::float_ops(device));
    const Classifier rounded = exact.frozen(make_ops({.precision = "int8"}, Use::prediction));
    CHECK(test::error(rounded.logits(reports), exact.logits(reports)) < 0.05);
  }
}

DEVICE_TEST_CASE("a report gets the same logits in any batch") {
  const auto ids = test::random_reports(std::vector{150, 3, 97, 160, 31, 2, 64, 120, 99});
  std::vector<Tokens> reports;
  for (int copy = 0; copy < 4; ++copy) reports.insert(reports.end(), ids.begin(), ids.end());
  const auto ops = make_ops({.device = device}, Use::prediction);
  const int threads = at::get_num_threads();
  for (const EncoderConfig& config : configs()) {
    const Classifier classifier = Classifier(config, 5, lively_weight, ops).frozen(ops);
    at::set_num_threads(threads);
    const Matrix<float> together = predict_logits(classifier, reports);
    at::set_num_threads(1);
    // DeBERTa's attention is libtorch's, whose rounding may follow the alignment of its operands.
    const double tolerance = device == "cpu" && config.position_buckets == 0 ? 0 : 1e-5;
    for (std::size_t i = 0; i < reports.size(); ++i) {
      const Matrix<float> alone = predict_logits(classifier, {&reports[i], 1});
      for (std::size_t label = 0; label < alone.columns(); ++label)
        CHECK(std::abs(alone(0, label) - together(i, label)) <= tolerance);
    }
  }
  at::set_num_threads(threads);
}

TEST_CASE("windows hold every token once, and training draws a few of them") {
  for (const auto& report : test::random_reports({2, 3, 10, 11, 18, 19, 500})) {
    std::vector<std::int32_t> joined{report.front()};
    const auto windows = cut_windows(report, 10);
    for (const auto& window : windows) {
      CHECK(window.size() <= 10);
      CHECK(window.size() + 1 >= windows.back().size());
      CHECK(std::pair(window.front(), window.back()) == std::pair(report.front(), report.back()));
      joined.insert(joined.end(), window.begin() + 1, window.end() - 1);
    }
    joined.push_back(report.back());
    CHECK(joined == report);
    const auto drawn = cut_windows(report, 10, Random(1));
    CHECK(drawn.size() == std::min(windows.size(), kMostTrainingWindows));
    CHECK((drawn == cut_windows(report, 10, Random(2))) == (windows.size() <= kMostTrainingWindows));
  }
}

TEST_CASE("a saved classifier loads with the same weights and a new one keeps its encoder") {
  for (std::size_t family = 0; family < families().size(); ++family) {
    const test::Scratch folder;
    const Classifier saved(test::tiny_config(family), 2, lively_weight, test::plain_ops());
    save_classifier(folder.path(), saved, {"a", "b"});
    const EncoderConfig config = read_config(folder.path());
    const Classifier loaded(config, 2, stored_weights(folder.path()), test::plain_ops());
    const Classifier renewed(config, 2, pretrained_weights(folder.path(), *config.family, 0), test::plain_ops());
    for (const auto& [name, weight] : saved.weights()) {
      CHECK(loaded.weights().at(name).equal(weight));
      CHECK(renewed.weights().at(name).equal(weight) != name.starts_with("classifier."));
    }
    CHECK_REFUSED(Classifier(config, 3, stored_weights(folder.path()), test::plain_ops()),
                  "classifier.weight has the shape [2, 32], where the model needs [3, 32]");
    EncoderConfig deeper = config;
    ++deeper.layers;
    CHECK_REFUSED(Classifier(deeper, 2, pretrained_weights(folder.path(), *config.family, 0), test::plain_ops()),
                  "no tensor named");
  }
}

TEST_CASE("a configuration that we would compute wrongly is refused") {
  const test::Scratch folder;
  const auto read = [&](std::string_view json) { return read_config(folder.write(kConfigFile, json).parent_path()); };
  CHECK_REFUSED(read(R"({"model_type": "roberta"})"), "model_type is \"roberta\"");
  CHECK_REFUSED(read("[]"), "model_type is null");
  CHECK_REFUSED(read(R"({"model_type": "bert", "hidden_act": "gelu_new"})"), "hidden_act is \"gelu_new\"");
  CHECK_REFUSED(read(R"({"model_type": "bert", "position_embedding_type": "relative_key"})"), "relative_key");
  CHECK_REFUSED(read(R"({"model_type": "bert", "vocab_size": -1})"), "vocab_size must be a whole number");
  CHECK_REFUSED(read(R"({"model_type": "deberta-v2"})"), "relative_attention is null, and only true");
  CHECK_REFUSED(read(R"({"model_type": "deberta-v2", "conv_kernel_size": 3})"), "conv_kernel_size is 3");
}

}  // namespace
}  // namespace interlock
