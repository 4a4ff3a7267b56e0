#include "neural/tokenizers/sentencepiece.h"

#include <sentencepiece_processor.h>

#include "neural/tokenizers/json_file.h"

namespace interlock {
namespace {

constexpr const char* kSettingsFile = "tokenizer_config.json";

class SentencePiece final : public Tokenizer {
 public:
  explicit SentencePiece(const Path& file) : model_(read_file(file, std::size_t{32} << 20)) {
    if (!processor_.LoadFromSerializedProto(model_).ok())
      throw InputError(Location{file}, "this is no SentencePiece model");
    if (processor_.IsUnknown(id("[CLS]")) || processor_.IsUnknown(id("[SEP]")))
      throw InputError(Location{file}, "it lacks [CLS] or [SEP], which DeBERTa's tokenizer has");
  }

  Encoding encode(std::string_view text, std::size_t max_tokens) const override {
    return encode_in_runs(text, max_tokens, {id("[CLS]"), id("[SEP]")}, /*can_cut=*/true,
                          [&](std::string_view run, std::vector<std::int32_t>& ids) {
                            const std::vector<int> own = processor_.EncodeAsIds(run);
                            ids.insert(ids.end(), own.begin(), own.end());
                          });
  }

  std::size_t size() const override { return processor_.GetPieceSize(); }

  void save(const Path& folder) const override {
    write_file(folder / kSentencePieceFile, model_);
    write_file(folder / kSettingsFile, "{\"tokenizer_class\": \"DebertaV2Tokenizer\", \"vocab_type\": \"spm\"}\n");
  }

 private:
  int id(const char* piece) const { return processor_.PieceToId(piece); }

  std::string model_;
  sentencepiece::SentencePieceProcessor processor_;
};

}  // namespace

bool has_sentencepiece(const Path& folder) {
  return std::filesystem::exists(folder / kSentencePieceFile) || JsonFile(folder / kSettingsFile)
                                                                     .find<std::string_view>("tokenizer_class")
                                                                     .value_or("")
                                                                     .starts_with("DebertaV2");
}

std::unique_ptr<Tokenizer> load_sentencepiece(const Path& folder) {
  const JsonFile settings(folder / kSettingsFile);
  for (const char* key : {"do_lower_case", "split_by_punct"}) {
    if (settings.find<bool>(key) == true)
      throw InputError(settings.location(), "{} is true, and only false is supported, as in DeBERTa-v3", key);
  }
  if (!std::filesystem::exists(folder / kSentencePieceFile)) {
    throw InputError(Location{folder}, "DeBERTa's tokenizer needs {}; copy it from the model that this one came from",
                     kSentencePieceFile);
  }
  return std::make_unique<SentencePiece>(folder / kSentencePieceFile);
}

}  // namespace interlock
