#include "text/scorers/ngram_scorer.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/parallel.h"
#include "text/array_file.h"

namespace interlock {

NLOHMANN_JSON_SERIALIZE_ENUM(Pairs, {{Pairs::neighbours, "neighbours"}, {Pairs::any, "any"}, {Pairs::none, "none"}})

namespace {

constexpr const char* kFile = "ngrams.safetensors";

}  // namespace

Matrix<float> NgramScorer::logits(std::span<const std::string> texts, const Progress& /*progress*/) const {
  Matrix<float> logits(texts.size(), weights_.columns());
  parallel_for(std::ssize(texts), [&](std::int64_t row) {
    add_logits(weights_, vocabulary_.weigh(ngram_hashes(texts[row], pairs_)), logits.row(row));
  });
  return logits;
}

Json NgramScorer::settings() const { return {{"kind", kKind}, {"pairs", pairs_}}; }

void NgramScorer::save(const Path& folder, const LabelNames& /*labels*/) const {
  const std::size_t count = vocabulary_.hashes().size();
  write_safetensors(folder / kFile, {{{"hashes", view_of(vocabulary_.hashes(), count)},
                                      {"scales", view_of(vocabulary_.scales(), count)},
                                      {"weights", view_of(weights_.values(), weights_.rows())}}});
}

std::shared_ptr<const Scorer> NgramScorer::load(const Path& folder, const Json& settings, std::size_t labels) {
  const Path path = folder / kFile;
  const TensorFile file = read_safetensors(path);
  const auto hashes = read_matrix<std::uint32_t>(file, path, "hashes", 1);
  const auto scales = read_matrix<float>(file, path, "scales", 1);
  auto weights = read_matrix<float>(file, path, "weights", labels);
  NgramVocabulary vocabulary({hashes.values().begin(), hashes.values().end()},
                             {scales.values().begin(), scales.values().end()});
  if (scales.rows() != hashes.rows() || weights.rows() != vocabulary.features()) {
    throw InputError(Location{path}, "its n-grams and its weights differ in number");
  }
  return std::make_shared<NgramScorer>(settings.at("pairs").get<Pairs>(), std::move(vocabulary), std::move(weights));
}

}  // namespace interlock
