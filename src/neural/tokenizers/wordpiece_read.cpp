#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "neural/tokenizers/json_file.h"
#include "neural/tokenizers/wordpiece.h"

namespace interlock {
namespace {

using Array = JsonFile::Array;
using Object = JsonFile::Object;
using Value = JsonFile::Value;

constexpr std::int64_t kMaxTokens = 1 << 21;
constexpr std::size_t kMaxAddedTokenBytes = 256;

// In the order in which Transformers numbers those that the vocabulary lacks.
constexpr std::pair<const char*, const char*> kRoles[] = {
    {"bos_token", ""},      {"eos_token", ""},      {"unk_token", "[UNK]"},  {"sep_token", "[SEP]"},
    {"pad_token", "[PAD]"}, {"cls_token", "[CLS]"}, {"mask_token", "[MASK]"}};

struct Files {
  explicit Files(const Path& folder)
      : tokenizer(folder / "tokenizer.json"),
        config(folder / "tokenizer_config.json"),
        added(folder / "added_tokens.json"),
        special(folder / "special_tokens_map.json"),
        listed(config.find<Object>("added_tokens_decoder")) {}

  // The file that gives a special token's key. Once the config lists the added tokens, the older files are ignored.
  const JsonFile& source_of(std::string_view key) const {
    return !listed && special.find<Value>(key) ? special : config;
  }

  JsonFile tokenizer;
  JsonFile config;
  JsonFile added;
  JsonFile special;
  std::optional<Object> listed;
};

// A setting that is present must have one of the known values.
void require_one_of(const JsonFile& file, std::string_view key, std::initializer_list<std::string_view> known) {
  const std::optional<std::string_view> name = file.find<std::string_view>(key);
  if (name && std::ranges::find(known, *name) == known.end()) {
    throw InputError(file.location(), "{} is {:?}, but only BERT's WordPiece tokenizer and DeBERTa's are supported",
                     key, name->substr(0, 80));
  }
}

// Under these classes Transformers runs tokenizer.json as it stands, and takes no option from the config.
bool is_generic(const Files& files) {
  const std::optional<std::string_view> name = files.config.find<std::string_view>("tokenizer_class");
  return name == "PreTrainedTokenizerFast" || name == "TokenizersBackend";
}

void require_bert(const Files& files) {
  if (!is_generic(files)) {
    require_one_of(files.config, "tokenizer_class",
                   {"BertTokenizer", "BertTokenizerFast", "DistilBertTokenizer", "DistilBertTokenizerFast"});
  }
  require_one_of(files.tokenizer, "model/type", {"WordPiece"});
  require_one_of(files.tokenizer, "normalizer/type", {"BertNormalizer"});
  require_one_of(files.tokenizer, "pre_tokenizer/type", {"BertPreTokenizer"});
  require_one_of(files.tokenizer, "model/continuing_subword_prefix", {kContinuation});
}

// The steps that BERT's classes fix, and a generic tokenizer may vary.
void require_bert_steps(const JsonFile& file, const WordPieceModel& model) {
  const auto is_role = [&](const char* role, std::string_view key) {
    return file.find<std::string_view>(key) == model.roles.at(role).content;
  };
  const bool framed =
      (is_role("cls_token", "post_processor/cls/0") && is_role("sep_token", "post_processor/sep/0")) ||
      (is_role("cls_token", "post_processor/single/0/SpecialToken/id") &&
       is_role("sep_token", "post_processor/single/2/SpecialToken/id") && !file.find<Value>("post_processor/single/3"));
  const std::pair<const char*, bool> steps[] = {
      {"normalizer", file.find<bool>("normalizer/clean_text") == true},
      {"pre_tokenizer", file.find<Object>("pre_tokenizer").has_value()},
      {"model", is_role("unk_token", "model/unk_token") &&
                    file.find<std::uint64_t>("model/max_input_chars_per_word") == kMaxWordCharacters},
      {"post_processor", framed}};
  for (const auto& [step, as_in_bert] : steps) {
    if (!as_in_bert) throw InputError(file.location(), "its {} differs from BERT's, the only one supported", step);
  }
}

std::int32_t checked_id(std::int64_t id, const Location& where) {
  if (id < 0 || id >= kMaxTokens)
    throw InputError(where, "the token id {} is not between 0 and {}", id, kMaxTokens - 1);
  return id;
}

Vocabulary vocabulary_from_json(const JsonFile& file) {
  const Location where = file.location();
  const auto tokens = file.require<Object>(file.root(), "model/vocab");
  std::vector<Vocabulary::Entry> entries;
  entries.reserve(tokens.size());
  for (const auto [token, id] : tokens) {
    entries.push_back({std::string(token), checked_id(file.as<std::int64_t>(id, "model/vocab"), where)});
  }
  return Vocabulary(std::move(entries));
}

Vocabulary vocabulary_from_lines(const Path& path) {
  const Location where{path};
  const std::string text = read_tokenizer_file(path);
  std::vector<Vocabulary::Entry> entries;
  for (std::size_t start = 0; start < text.size();) {
    const std::string_view line = std::string_view(text).substr(start, text.find('\n', start) - start);
    entries.push_back(
        {std::string(line.substr(0, line.find_last_not_of(" \t\r") + 1)), checked_id(entries.size(), where)});
    start += line.size() + 1;
  }
  return Vocabulary(std::move(entries));
}

Vocabulary read_vocabulary(const Files& files, const Path& folder) {
  if (files.tokenizer.exists()) return vocabulary_from_json(files.tokenizer);
  if (std::filesystem::exists(folder / "vocab.txt")) return vocabulary_from_lines(folder / "vocab.txt");
  throw InputError(Location{folder}, "there is no tokenizer here: it needs tokenizer.json or vocab.txt");
}

NormalizerOptions read_normalizer(const Files& files) {
  const auto option = [&](std::string_view config_key, std::string_view tokenizer_key) {
    return is_generic(files) ? files.tokenizer.find<bool>(tokenizer_key) : files.config.find<bool>(config_key);
  };
  const bool lower_case = option("do_lower_case", "normalizer/lowercase").value_or(true);
  return {.lower_case = lower_case,
          .strip_accents = option("strip_accents", "normalizer/strip_accents").value_or(lower_case),
          .split_chinese = option("tokenize_chinese_chars", "normalizer/handle_chinese_chars").value_or(true)};
}

// A string, which is a special token, or an object. Its lstrip and rstrip take only white space, which has no id.
AddedToken read_token(const JsonFile& file, Value value) {
  if (value.is_string()) return {.content = std::string(file.as<std::string_view>(value, "token")), .special = true};
  const auto fields = file.as<Object>(value, "token");
  const bool special = file.find<bool>(fields, "special").value_or(false);
  return {.content = std::string(file.require<std::string_view>(fields, "content")),
          .special = special,
          .normalized = file.find<bool>(fields, "normalized").value_or(!special),
          .single_word = file.find<bool>(fields, "single_word").value_or(false)};
}

// The tokens that have a role, in the order of kRoles, and then the other special ones, whose role is "".
std::vector<std::pair<std::string, AddedToken>> read_special_tokens(const Files& files) {
  std::vector<std::pair<std::string, AddedToken>> tokens;
  for (const auto& [role, usual] : kRoles) {
    const JsonFile& file = files.source_of(role);
    const std::optional<Value> value = file.find<Value>(role);
    if (value || *usual != '\0') tokens.emplace_back(role, value ? read_token(file, *value) : AddedToken{usual});
  }
  for (const char* key : {"additional_special_tokens", "extra_special_tokens"}) {
    const JsonFile& file = files.source_of(key);
    const std::optional<Value> list = file.find<Value>(key);
    if (list && list->is_object()) {
      for (const auto [name, value] : file.as<Object>(*list, key)) tokens.emplace_back("", read_token(file, value));
    } else if (list) {
      for (const Value value : file.as<Array>(*list, key)) tokens.emplace_back("", read_token(file, value));
    }
  }
  for (auto& [role, token] : tokens) token.special = true;
  return tokens;
}

// By the ids that the files state, which Transformers uses only to put them in order.
std::map<std::int64_t, AddedToken> read_added_tokens(const Files& files) {
  std::map<std::int64_t, AddedToken> tokens;
  if (files.listed) {
    for (const auto [key, value] : *files.listed) {
      std::int64_t id = 0;
      if (std::from_chars(key.data(), key.data() + key.size(), id).ec != std::errc{}) {
        throw InputError(files.config.location(), "the keys of \"added_tokens_decoder\" must be token ids");
      }
      tokens[id] = read_token(files.config, value);
    }
    return tokens;
  }
  for (const auto [content, id] : files.added.root()) {
    tokens[files.added.as<std::int64_t>(id, "id")] = {.content = std::string(content), .normalized = true};
  }
  const JsonFile& file = files.tokenizer;
  if (const std::optional<Array> list = file.find<Array>("added_tokens")) {
    for (const Value value : *list) {
      tokens[file.require<std::int64_t>(file.as<Object>(value, "token"), "id")] = read_token(file, value);
    }
  }
  return tokens;
}

// Fills `model.added` and `model.roles`. A token keeps its id in the vocabulary, or else takes the next free one.
void add_tokens(WordPieceModel& model, const Files& files, const Location& where) {
  std::unordered_map<std::string, std::size_t> positions;
  std::int64_t next_id = model.vocabulary.size();
  const auto add = [&](AddedToken token) -> AddedToken& {
    if (token.content.empty() || token.content.size() > kMaxAddedTokenBytes) {
      throw InputError(where, "an added or special token must have 1 to {} bytes", kMaxAddedTokenBytes);
    }
    const auto [entry, is_new] = positions.try_emplace(token.content, model.added.size());
    if (!is_new) return model.added[entry->second];
    const std::optional<std::int32_t> id = model.vocabulary.find(token.content);
    token.id = id ? *id : checked_id(next_id++, where);
    return model.added.emplace_back(std::move(token));
  };
  for (const auto& [id, token] : read_added_tokens(files)) add(token);
  for (const auto& [role, token] : read_special_tokens(files)) {
    AddedToken& added = add(token);
    // added_tokens.json has no flags, so the list of special tokens supplies them.
    if (!added.special && !files.listed && !files.tokenizer.exists()) added.normalized = false;
    added.special = true;
    if (!role.empty()) model.roles[role] = added;
  }
}

}  // namespace

WordPieceModel read_wordpiece(const Path& folder) {
  const Files files(folder);
  require_bert(files);
  WordPieceModel model{.vocabulary = read_vocabulary(files, folder),
                       .normalizer = read_normalizer(files),
                       .split_special_tokens = files.config.find<bool>("split_special_tokens").value_or(false)};
  add_tokens(model, files, Location{folder});
  if (const std::string& unknown = model.roles.at("unk_token").content; !model.vocabulary.find(unknown)) {
    throw InputError(Location{folder}, "the tokenizer's vocabulary lacks {:?}, its token for unknown words", unknown);
  }
  if (is_generic(files)) require_bert_steps(files.tokenizer, model);
  return model;
}

}  // namespace interlock
