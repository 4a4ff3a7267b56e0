#include <nlohmann/json.hpp>

#include "neural/tokenizers/wordpiece.h"

namespace interlock {
namespace {

// Not the ordered kind, which would take quadratic time to fill with a vocabulary.
using nlohmann::json;

json added_tokens(const WordPieceModel& model) {
  json tokens = json::array();
  for (const AddedToken& token : model.added) {
    tokens.push_back({{"id", token.id},
                      {"content", token.content},
                      {"special", token.special},
                      {"normalized", token.normalized},
                      {"single_word", token.single_word},
                      {"lstrip", false},
                      {"rstrip", false}});
  }
  return tokens;
}

json tokenizer_json(const WordPieceModel& model) {
  json vocabulary = json::object();
  for (const auto& [token, id] : model.vocabulary.entries()) vocabulary[token] = id;
  const AddedToken& first = model.roles.at("cls_token");
  const AddedToken& last = model.roles.at("sep_token");
  return {{"version", "1.0"},
          {"added_tokens", added_tokens(model)},
          {"normalizer",
           {{"type", "BertNormalizer"},
            {"clean_text", true},
            {"handle_chinese_chars", model.normalizer.split_chinese},
            {"strip_accents", model.normalizer.strip_accents},
            {"lowercase", model.normalizer.lower_case}}},
          {"pre_tokenizer", {{"type", "BertPreTokenizer"}}},
          {"post_processor",
           {{"type", "BertProcessing"}, {"cls", {first.content, first.id}}, {"sep", {last.content, last.id}}}},
          {"decoder", {{"type", "WordPiece"}, {"prefix", kContinuation}, {"cleanup", true}}},
          {"model",
           {{"type", "WordPiece"},
            {"unk_token", model.roles.at("unk_token").content},
            {"continuing_subword_prefix", kContinuation},
            {"max_input_chars_per_word", kMaxWordCharacters},
            {"vocab", std::move(vocabulary)}}}};
}

json config_json(const WordPieceModel& model) {
  json config = {{"tokenizer_class", "BertTokenizer"},
                 {"do_lower_case", model.normalizer.lower_case},
                 {"strip_accents", model.normalizer.strip_accents},
                 {"tokenize_chinese_chars", model.normalizer.split_chinese},
                 {"split_special_tokens", model.split_special_tokens}};
  for (const auto& [role, token] : model.roles) config[role] = token.content;
  return config;
}

}  // namespace

void write_wordpiece(const WordPieceModel& model, const Path& folder) {
  write_file(folder / "tokenizer.json", tokenizer_json(model).dump() + '\n');
  write_file(folder / "tokenizer_config.json", config_json(model).dump(2) + '\n');
}

}  // namespace interlock
