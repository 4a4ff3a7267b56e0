#include "text/toy.h"

#include <fmt/ranges.h>

#include "neural/encoders/weights.h"

namespace interlock::test {
namespace {

constexpr int kFillers = 20;

}  // namespace

Toy::Toy() {
  std::vector<std::string> vocabulary{"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "fire", "bird", "wind"};
  for (int i = 0; i < kFillers; ++i) vocabulary.push_back(fmt::format("w{}", i));
  write("encoder/vocab.txt", fmt::format("{}\n", fmt::join(vocabulary, "\n")));
  const EncoderConfig config{.family = &families().front(),
                             .vocabulary = std::ssize(vocabulary),
                             .positions = 32,
                             .token_types = families().front().keys.token_types != nullptr ? 2 : 0,
                             .width = 32,
                             .layers = 1,
                             .heads = 2,
                             .feed_forward = 64};
  // Weights as large as pretrained ones let the words reach the classified position from the first step.
  const auto weights = [](const std::string& name, at::IntArrayRef shape) {
    return random_weights(1)(name, shape).mul(shape.size() > 1 ? 5 : 1);
  };
  save_classifier(encoder, Classifier(config, 1, weights, make_ops({}, Use::training)), {"unused"});
}

Path Toy::write_reports(const Path& name, int count, std::uint64_t seed) const {
  Random random(seed);
  std::string table = "id,text,labels\n";
  for (int row = 0; row < count; ++row) {
    std::vector<std::string> labels;
    for (const char* label : {"Fire", "Bird", "Wind"}) {
      if (random.uniform() < 0.35) labels.emplace_back(label);
    }
    std::vector<std::string> words = labels;
    for (std::size_t i = 4 + random.below(2); i > 0; --i) words.push_back(fmt::format("w{}", random.below(kFillers)));
    random.shuffle(words);
    if (!labels.empty() && labels.front() == "Fire" && random.uniform() < 0.8) labels.emplace_back("Diverted");
    table += fmt::format("{}-{},{},{}\n", seed, row, fmt::join(words, " "), fmt::join(labels, ";"));
  }
  return write(name, table);
}

}  // namespace interlock::test
