#include "text/model.h"

#include <charconv>
#include <nlohmann/json.hpp>

#include "stats/thresholds.h"
#include "text/scorers/load.h"

namespace interlock {
namespace {

constexpr const char* kKind = "text";
constexpr const char* kRulesFile = "model.rules";
constexpr const char* kSeenFile = "seen.txt";
constexpr std::size_t kHashDigits = 16;

std::string seen_text(const std::set<std::uint64_t>& seen) {
  std::string text;
  for (const std::uint64_t hash : seen) text += fmt::format("{:0{}x}\n", hash, kHashDigits);
  return text;
}

std::set<std::uint64_t> read_seen(const Path& path) {
  const std::string text = read_file(path);
  std::set<std::uint64_t> seen;
  for (std::size_t line = 0; line * (kHashDigits + 1) < text.size(); ++line) {
    const std::string_view digits = std::string_view(text).substr(line * (kHashDigits + 1), kHashDigits);
    std::uint64_t hash = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), hash, 16).ptr != digits.data() + digits.size()) {
      throw InputError(Location{path, line + 1}, "expected {} hexadecimal digits", kHashDigits);
    }
    seen.insert(seen.end(), hash);
  }
  return seen;
}

}  // namespace

Predictions predict(const TextModel& model, std::span<const std::string> texts, const Progress& progress) {
  Matrix<float> scores = to_scores(model.scorer->logits(texts, progress));
  LabelMatrix labels = apply_thresholds(scores, model.thresholds);
  return {std::move(scores), std::move(labels)};
}

void save_text_model(const TextModel& model, const Path& folder, Overwrite overwrite) {
  Json contents{{"scorer", model.scorer->settings()},
                {"text_columns", model.text_columns},
                {"training", Json::parse(model.provenance)}};
  for (std::size_t i = 0; i < model.labels.size(); ++i) {
    contents["labels"].push_back({{"name", model.labels[i]}, {"threshold", model.thresholds[i]}});
  }
  write_model(folder, overwrite, kKind, contents, [&](const Path& staging) {
    write_file(staging / kRulesFile, to_text(model.rules));
    write_file(staging / kSeenFile, seen_text(model.seen));
    model.scorer->save(staging, model.labels);
  });
}

TextModel load_text_model(const Path& folder, const DeviceOptions& device) {
  const Json contents = read_model(folder, kKind);
  TextModel model{.rules = read_rules(folder / kRulesFile), .seen = read_seen(folder / kSeenFile)};
  try {
    std::vector<std::string> names;
    for (const Json& label : contents.at("labels")) {
      names.push_back(label.at("name"));
      model.thresholds.push_back(label.at("threshold"));
    }
    if (names.empty()) throw InputError(Location{folder}, "the manifest names no label");
    model.labels = LabelNames(names);
    contents.at("text_columns").get_to(model.text_columns);
    model.provenance = contents.at("training").dump();
    model.scorer = load_scorer(folder, contents.at("scorer"), names.size(), device);
  } catch (const Json::exception& error) {
    throw InputError(Location{folder}, "the manifest is malformed: {}", error.what());
  }
  return model;
}

}  // namespace interlock
