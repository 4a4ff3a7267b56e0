#include "neural/tokenizers/tokenizer.h"

#include "base/random.h"
#include "support/support.h"

namespace interlock {
namespace {

using test::Scratch;

const std::vector<std::string> kTokens = {"[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "engine", "Engine", "fail",
                                          "##ed",  "##ure", "a",     "##a",   "##aa",   "cafe",   "café",   "-",
                                          "[",     "]",     "飛",    "##機",  "go",     "around", "sep",    "—"};

std::string repeat(std::string_view text, int times) {
  std::string repeated;
  for (int i = 0; i < times; ++i) repeated += text;
  return repeated;
}

void write_vocabulary(const Scratch& folder, std::string_view start = "", std::string_view line_end = "\n") {
  std::string text(start);
  for (const std::string& token : kTokens) text.append(token).append(line_end);
  folder.write("vocab.txt", text);
}

// kTokens, with one more file.
std::unique_ptr<Tokenizer> load_with(const Path& name, std::string_view content) {
  const Scratch folder;
  write_vocabulary(folder);
  folder.write(name, content);
  return load_tokenizer(folder.path());
}

std::unique_ptr<Tokenizer> configured(std::string_view config) { return load_with("tokenizer_config.json", config); }

// The tokens between [CLS] and [SEP]. One that was added to kTokens is shown as +0, +1 and so on.
std::string pieces(const std::unique_ptr<Tokenizer>& tokenizer, std::string_view text) {
  const std::vector<std::int32_t> ids = tokenizer->encode(text, 1000).ids;
  CHECK(kTokens.at(ids.front()) == "[CLS]");
  CHECK(kTokens.at(ids.back()) == "[SEP]");
  std::string shown;
  for (std::size_t i = 1; i + 1 < ids.size(); ++i) {
    const std::size_t id = ids[i];
    shown += (i > 1 ? " " : "") + (id < kTokens.size() ? kTokens[id] : fmt::format("+{}", id - kTokens.size()));
  }
  return shown;
}

constexpr std::string_view kAddedTokens = R"({"added_tokens_decoder": {
  "101": {"content": "Go Around"},
  "99": {"content": "TCAS", "normalized": false},
  "100": {"content": "TCAS-RA", "normalized": false},
  "102": {"content": "ils", "single_word": true}}})";

TEST_CASE("words are spelt with the longest pieces") {
  const auto tokenizer = configured("{}");
  CHECK(tokenizer->size() == kTokens.size());
  CHECK(pieces(tokenizer, "") == "");
  CHECK(pieces(tokenizer, " ENGINE\tfailed\r\n") == "engine fail ##ed");
  CHECK(pieces(tokenizer, "aaaa go-around—go") == "a ##aa ##a go - around — go");
  CHECK(pieces(tokenizer, "failedx engine") == "[UNK] engine");
  CHECK(pieces(tokenizer, repeat("a", 100)) == "a" + repeat(" ##aa", 49) + " ##a");
  CHECK(pieces(tokenizer, repeat("a", 101)) == "[UNK]");
}

TEST_CASE("control characters and broken bytes vanish and odd spaces separate") {
  const auto tokenizer = configured("{}");
  CHECK(pieces(tokenizer, "en\u00ADgi\u200Bne\u00A0go\u2028a\v\x7F") == "engine go a");
  CHECK(pieces(tokenizer, std::string_view("g\0o", 3)) == "go");
  CHECK(pieces(tokenizer, "g\xFF\x80o \xE2\x82") == "go");
}

TEST_CASE("the config decides case and accents and ideographs") {
  constexpr std::string_view kText = "Engine café 飛機";
  CHECK(pieces(configured("{}"), kText) == "engine cafe 飛 [UNK]");
  CHECK(pieces(configured(R"({"do_lower_case": false, "strip_accents": null})"), kText) == "Engine café 飛 [UNK]");
  CHECK(pieces(configured(R"({"do_lower_case": false, "strip_accents": true})"), kText) == "Engine cafe 飛 [UNK]");
  CHECK(pieces(configured(R"({"strip_accents": false, "tokenize_chinese_chars": false})"), kText) ==
        "engine café 飛 ##機");
}

TEST_CASE("special and added tokens are found in the text") {
  CHECK(pieces(configured("{}"), "go[SEP]a [sep]") == "go [SEP] a [ sep ]");
  CHECK(pieces(configured(R"({"split_special_tokens": true})"), "[SEP]") == "[ sep ]");

  const auto tokenizer = configured(kAddedTokens);
  CHECK(tokenizer->size() == kTokens.size() + 4);
  CHECK(pieces(tokenizer, "aTCAS TCAS-RA tcas") == "a +0 +1 [UNK]");
  CHECK(pieces(tokenizer, "GO\nAROUND") == "+2");
  CHECK(pieces(tokenizer, "fails -ILS-") == "[UNK] - +3 -");
  CHECK(pieces(tokenizer, repeat("go around ", 400) + "a") == repeat("+2 ", 400) + "a");
  CHECK(pieces(load_with("added_tokens.json", R"({"tcas": 24})"), "TCAS") == "+0");
}

TEST_CASE("a limit keeps the start of the whole encoding") {
  const auto tokenizer = configured("{}");
  const std::vector<std::string> words = {"failed", "aaaaaa", " ", " ", "-", "[MASK]", "飛", "é", "\x01", "\xC3"};
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::string text;
    for (std::size_t count = random.below(600); count > 0; --count) text += words[random.below(words.size())];
    const std::vector<std::int32_t> whole = tokenizer->encode(text, 10'000).ids;
    for (const std::size_t limit : {2 + random.below(whole.size()), whole.size()}) {
      std::vector<std::int32_t> expected = whole;
      expected.resize(std::min(limit, whole.size()));
      expected.back() = whole.back();
      const Encoding encoding = tokenizer->encode(text + repeat(" ", 600), limit);
      CHECK(encoding.ids == expected);
      CHECK(encoding.truncated == (limit < whole.size()));
    }
  }
  CHECK_REFUSED(tokenizer->encode("go", 1), "no room");
}

TEST_CASE("a saved tokenizer loads as the same one") {
  for (const std::string_view config :
       {kAddedTokens,
        std::string_view(
            R"({"do_lower_case": false, "tokenize_chinese_chars": false, "split_special_tokens": true})")}) {
    const auto original = configured(config);
    const Scratch folder;
    original->save(folder.path());
    const auto loaded = load_tokenizer(folder.path());
    constexpr std::string_view kText = "Engine café 飛機 [SEP] go around TCAS tcas fails ils";
    CHECK(pieces(loaded, kText) == pieces(original, kText));
    CHECK(loaded->size() == original->size());
  }
}

TEST_CASE("a vocabulary saved on Windows reads the same") {
  const Scratch folder;
  write_vocabulary(folder, "\xEF\xBB\xBF", "\r\n");
  CHECK(pieces(load_tokenizer(folder.path()), "[PAD] failed") == "[PAD] fail ##ed");
}

TEST_CASE("a generic tokenizer takes its options from tokenizer.json and must have the steps of BERT") {
  const Scratch folder;
  configured(R"({"do_lower_case": false})")->save(folder.path());
  folder.write("tokenizer_config.json", R"({"tokenizer_class": "PreTrainedTokenizerFast", "do_lower_case": true})");
  CHECK(pieces(load_tokenizer(folder.path()), "Engine café") == "Engine café");

  const std::string original = read_file(folder / "tokenizer.json");
  for (const std::string key : {"normalizer", "pre_tokenizer", "post_processor"}) {
    folder.write("tokenizer.json", std::string(original).insert(original.find(key), "no_"));
    CHECK_REFUSED(load_tokenizer(folder.path()), (key + " differs").c_str());
  }
}

TEST_CASE("characters are classed by the Unicode versions that Transformers uses") {
  const auto tokenizer = configured("{}");
  CHECK(pieces(tokenizer, "a\u2E42a") == "a [UNK] a");  // Punctuation since Unicode 7.
  CHECK(pieces(tokenizer, "a\u2E43a") == "[UNK]");      // Punctuation since Unicode 9.
  CHECK(pieces(tokenizer, "a\u166Da") == "a [UNK] a");  // Punctuation in Unicode 8, and a symbol now.
}

TEST_CASE("a config may hold an integer of more than 64 bits") {
  CHECK(pieces(configured(R"({"model_max_length": 1000000000000000019884624838656, "do_lower_case": false})"),
               "Engine") == "Engine");
}

TEST_CASE("other tokenizers are refused by name") {
  CHECK_REFUSED(configured(R"({"tokenizer_class": "BertJapaneseTokenizer"})"), "BertJapaneseTokenizer");
  CHECK_REFUSED(load_with("tokenizer.json", R"({"model": {"type": "BPE"}})"), "BPE");
  CHECK_REFUSED(load_with("tokenizer.json", R"({"pre_tokenizer": {"type": "ByteLevel"}})"), "ByteLevel");
}

TEST_CASE("damaged files are refused") {
  CHECK_REFUSED(load_tokenizer(Scratch().path()), "needs tokenizer.json or vocab.txt");
  CHECK_REFUSED(load_with("vocab.txt", ""), "lacks \"[UNK]\"");
  CHECK_REFUSED(load_with("vocab.txt", "[UNK]\ncaf\xE9\n"), "vocab.txt: this is not UTF-8");
  CHECK_REFUSED(load_with("tokenizer.json", R"({"model": {"vocab": {"[UNK]")"), "tokenizer.json: this is not a JSON");
  CHECK_REFUSED(load_with("tokenizer.json", "{\"a\":" + repeat("[", 5000) + repeat("]", 5000) + "}"), "not a JSON");
  CHECK_REFUSED(load_with("tokenizer.json", R"({"model": 1})"), "\"model/vocab\" is missing");
  CHECK_REFUSED(load_with("tokenizer.json", R"({"model": {"vocab": {"[UNK]": -1}}})"), "token id -1");
  CHECK_REFUSED(load_with("tokenizer.json", R"({"model": {"vocab": {"[UNK]": 4294967296}}})"), "token id 4294967296");
  CHECK_REFUSED(load_with("tokenizer.json", R"({"model": {"vocab": {"[UNK]": "0"}}})"), "wrong type");
  CHECK_REFUSED(configured("[]"), "tokenizer_config.json: this is not a JSON object");
  CHECK_REFUSED(configured(R"({"do_lower_case": "yes"})"), "\"do_lower_case\" has the wrong type");
  CHECK_REFUSED(configured(R"({"cls_token": ""})"), "1 to 256 bytes");
  CHECK_REFUSED(configured(R"({"cls_token": ")" + repeat("a", 257) + "\"}"), "1 to 256 bytes");
  CHECK_REFUSED(configured(R"({"cls_token": {}})"), "\"content\" is missing");
  CHECK_REFUSED(configured(R"({"added_tokens_decoder": {"x": "y"}})"), "must be token ids");
}

}  // namespace
}  // namespace interlock
