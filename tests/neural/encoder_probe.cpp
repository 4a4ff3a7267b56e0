// For tests/oracles/test_encoders.py. Loads a pretrained encoder, and writes to OUT the classifier made from it,
// its logits for some token ids, and the gradients of their mean softplus.
#include <ATen/ops/softplus.h>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "neural/encoders/weights.h"
#include "store/json_file.h"

int main(int argc, char** argv) try {
  using namespace interlock;
  if (argc != 5) throw InputError("usage: encoder_probe ENCODER IDS.json DEVICE OUT");
  const auto ids = read_json(argv[2]).get<std::vector<std::vector<std::int32_t>>>();
  const EncoderConfig config = read_config(argv[1]);
  const Classifier classifier(config, 3, pretrained_weights(argv[1], *config.family, 0),
                              make_ops({.device = argv[3], .precision = "float32"}, Use::training));
  const Tensor logits = classifier.logits(std::vector<Tokens>(ids.begin(), ids.end()));
  at::softplus(logits).mean().backward();

  NamedTensors results{{"logits", logits}};
  for (const auto& [name, weight] : classifier.weights()) results[name] = weight.grad().to_dense();
  save_classifier(argv[4], classifier, {"a", "b", "c"});
  save_tensors(Path(argv[4]) / "results", results, {});
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
