#include "support/commands.h"
#include "text/array_file.h"
#include "text/explain/explanation.h"
#include "text/toy.h"

namespace interlock {
namespace {

using test::check_refused;
using test::json_of;
using Texts = std::vector<std::string>;

Texts sentences_of(std::string_view text) {
  Texts found;
  for (const Sentence& sentence : split_sentences(text)) found.emplace_back(sentence.in(text));
  return found;
}

// The logit of Fire or Bird is -1, plus 2 for each time that the word occurs.
struct WordCounter : Scorer {
  Matrix<float> logits(std::span<const std::string> texts, const Progress& /*progress*/) const override {
    Matrix<float> logits(texts.size(), 2, -1);
    for (std::size_t row = 0; row < texts.size(); ++row) {
      bytes += texts[row].size();
      for (std::size_t at = 0; at < texts[row].size(); ++at) {
        logits(row, 0) += texts[row].compare(at, 4, "fire") == 0 ? 2 : 0;
        logits(row, 1) += texts[row].compare(at, 4, "bird") == 0 ? 2 : 0;
      }
    }
    return logits;
  }
  Json settings() const override { return {}; }
  void save(const Path& /*folder*/, const LabelNames& /*labels*/) const override {}

  mutable std::size_t bytes = 0;
};

struct Counting {
  std::shared_ptr<WordCounter> scorer = std::make_shared<WordCounter>();
  TextModel model{.scorer = scorer, .labels = LabelNames({"Fire", "Bird"}), .thresholds = {0.5, 0.5}};
  std::vector<std::size_t> both{0, 1};
};

TEST_CASE("sentences end where a reader would end them") {
  CHECK(sentences_of(" Capt. Lee tuned 121.5 at 9 a.m. sharp.  \"Why?\" We landed.The end") ==
        Texts{"Capt. Lee tuned 121.5 at 9 a.m. sharp.", "\"Why?\"", "We landed.", "The end"});
  CHECK(sentences_of("TAXIED ON A. HELD AT 3;200 FT.") == Texts{"TAXIED ON A.", "HELD AT 3;200 FT."});
  CHECK(sentences_of("Title\r\nA wrapped\nline") == Texts{"Title", "A wrapped\nline"});
  CHECK(sentences_of("起火。返航") == Texts{"起火。", "返航"});
  CHECK(sentences_of(" \n").empty());
}

TEST_CASE("sentences cover any text, are short, and split no character") {
  const Texts pieces{"a", "B", " ", ".", "\n", "é", "火", "。", "?\"", ";"};
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    std::string text;
    const std::size_t first = random.below(pieces.size());
    const std::size_t kinds = 1 + random.below(pieces.size() - first);
    for (std::size_t i = random.below(900); i > 0; --i) text += pieces[first + random.below(kinds)];
    const std::vector<Sentence> sentences = split_sentences(text);
    CHECK(without_sentences(text, sentences).find_first_not_of(" \n") == std::string::npos);
    CHECK(std::ranges::all_of(sentences, [&](const Sentence& own) {
      return own.begin < own.end && own.end - own.begin <= 510 && (text[own.begin] & 0xc0) != 0x80;
    }));
  }
}

TEST_CASE_FIXTURE(Counting, "a sentence's weight is what the log odds lose without it") {
  const std::string text = "Calm day. One fire. Then fire and more fire. Landed.";
  const auto evidence = find_evidence(model, text, both);
  REQUIRE(evidence[0].size() == 2);
  CHECK(evidence[0][0].sentence.in(text) == "Then fire and more fire.");
  CHECK(evidence[0][0].weight == 4);
  CHECK(evidence[0][1].weight == 2);
  CHECK(evidence[1].empty());
  CHECK(find_evidence(model, text, both, 1)[0].size() == 1);
  CHECK(find_evidence(model, "", both)[0].empty());
}

TEST_CASE_FIXTURE(Counting, "a long report's evidence is found at a bounded cost") {
  std::string text;
  for (int i = 0; i < 50'000; ++i)
    text += i == 300 ? "A fire. " : i == 700 ? "A bird. " : "Nothing at all happened in this hour. ";
  const auto evidence = find_evidence(model, text, both);
  CHECK(evidence[0].at(0).sentence.in(text) == "A fire.");
  CHECK(evidence[1].at(0).sentence.in(text) == "A bird.");
  CHECK(scorer->bytes <= 256'000 + 2 * 32'000);
}

TEST_CASE_FIXTURE(Counting, "an explanation names the rules that added and removed labels") {
  const std::string text = "One fire. Another fire. A bird.";
  model.rules = parse_rules("!(Fire & Bird)", "rules");
  const Json removed = explanation_json(explain_report(model, Decider(model), nullptr, "", text), model, text);
  CHECK(removed["labels"].size() == 1);
  CHECK(removed["other_labels"][0]["rules"][0] == to_string(model.rules[0]));
  CHECK(removed["other_labels"][0]["sentences"][0]["text"] == "A bird.");

  model.rules = parse_rules("Fire -> Bird", "rules");
  const ReportExplanation added = explain_report(model, Decider(model), nullptr, "", "fire fire");
  CHECK(added.labels.at(1).predicted);
  CHECK(added.labels.at(1).rules == Texts{to_string(model.rules[0])});
  CHECK(explain_report(model, Decider(model), nullptr, "", "calm", {.also = {"bird"}}).labels.size() == 1);
  CHECK_REFUSED(explain_report(model, Decider(model), nullptr, "", text, {.also = {"Birds"}}), "did you mean");
}

TEST_CASE_FIXTURE(test::Scratch, "an index finds similar reports, and refuses a file that it did not write whole") {
  const Path data =
      write("a.csv", "id,text,labels\na,Smoke in the cabin,Fire\nb,Geese on the runway,Bird\nc,Gust,Wind\n");
  const Path path = *this / "index";
  ReportIndex(read_reports({data}, {}, {.text = true, .labels = true})).save(path);
  const ReportIndex index = ReportIndex::load(path);
  const std::vector<SimilarReport> found = index.similar("new", "SMOKE in the cabin!", 5);
  REQUIRE(found.size() == 2);
  CHECK(found[0].report.labels == Texts{"Fire"});
  CHECK(found[0].similarity == doctest::Approx(1));
  CHECK(index.similar("a", "Smoke in the cabin", 1).at(0).report.id == "b");
  CHECK(index.similar("new", "unheard of", 1).empty());

  std::string bytes = read_file(path);
  CHECK_REFUSED(ReportIndex::load(write("short", bytes.substr(0, bytes.size() - 1))), "only part of one");
  CHECK_REFUSED(ReportIndex::load(data), "no index");
  CHECK_REFUSED(ReportIndex::load(*this / "none"), "cannot read");
  bytes[bytes.find("Geese")] = 'g';
  CHECK_REFUSED(ReportIndex::load(write("changed", bytes)), "damaged");
  TensorFile later = read_safetensors(path);
  later.metadata["version"] = "2";
  write_safetensors(*this / "later", later);
  CHECK_REFUSED(ReportIndex::load(*this / "later"), "version \"2\"");
}

TEST_CASE_FIXTURE(test::Toy, "text explain and text index work with n-grams and with a transformer") {
  const Path index = *this / "archive.index";
  CHECK(json_of({"text", "index", reports, "-o", index})["documents"] == 200);
  check_refused({"text", "index", reports, "-o", index}, "--overwrite");
  check_refused({"text", "index", reports, "-o", reports, "--overwrite"}, "also an input");
  const Path fresh = write("new.csv", "id,text\nx,w1 w2 w3. w4 fire w5. w6 \x1b w7.\ny,w1\n");
  for (const Texts& how : {Texts{"ngram"}, Texts{encoder, "--learning-rate", "5e-3"}}) {
    Texts train{"text", "train", reports, "-o", model, "--overwrite", "--encoder"};
    train.insert(train.end(), how.begin(), how.end());
    json_of(train);
    const Json all = json_of({"text", "explain", model, fresh, "--index", index, "--only", "x"});
    REQUIRE(all["reports"].size() == 1);
    const Json& report = all["reports"][0];
    CHECK(report["labels"][0]["label"] == "Fire");
    CHECK(report["labels"][0]["sentences"][0]["text"] == "w4 fire w5.");
    CHECK(report["similar"].size() == 3);
  }
  const std::string shown =
      test::run_interlock({"text", "explain", model, write("odd.csv", "text\nfire \x1b[2J\n")}).out;
  CHECK(shown.find("fire  [2J") != std::string::npos);
  check_refused({"text", "explain", model, fresh, "--only", "z"}, "has the id \"z\"");
  check_refused({"text", "explain", model, fresh, "--sentences", "-1"}, "--sentences");
  check_refused({"text", "index", reports, "-o", model / "index"}, "a model's folder");
}

}  // namespace
}  // namespace interlock
