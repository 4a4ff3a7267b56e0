#include "data/reports/coding.h"

#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <thread>

#include "support/support.h"

namespace interlock {
namespace {

using Names = std::vector<std::string>;

// Gives a report the labels that its text contains.
Coder word_coder(const Names& words) {
  return {.names = LabelNames(words), .predict = [words](std::span<const std::string> texts) {
            Predictions answers{{texts.size(), words.size()}, {texts.size(), words.size()}};
            for (std::size_t row = 0; row < texts.size(); ++row) {
              for (std::size_t i = 0; i < words.size(); ++i) {
                const bool found = texts[row].find(words[i]) != std::string::npos;
                answers.scores(row, i) = found ? 0.87654321F : 0.25F;
                answers.labels(row, i) = found ? Truth::yes : Truth::no;
              }
            }
            return answers;
          }};
}

std::string code(const Names& contents, const Path& output, const ReadOptions& options = {}) {
  const test::Scratch scratch;
  std::vector<Path> files;
  for (const std::string& bytes : contents) files.push_back(scratch.write(fmt::format("f{}", files.size()), bytes));
  code_reports(files, options, word_coder({"fire"}), scratch / output, {});
  return read_file(scratch / output);
}

TEST_CASE("JSON Lines output keeps rows and fields and types") {
  CHECK(code({R"({"id": 7, "text": "fire", "labels": ["old"], "n": 1.50, "z": null}
                 {"id": 7, "text": "fire", "more": {"a": [true]}}
                 {"text": " "})"},
             "out.jsonl") ==
        R"({"id":7,"text":"fire","input_labels":["old"],"n":1.50,"z":null,"labels":["fire"],"scores":{"fire":0.876543}}
{"id":7,"text":"fire","more":{"a": [true]},"labels":["fire"],"scores":{"fire":0.876543}}
{"id":"3","text":" ","labels":null,"scores":null}
)");
  CHECK(
      code({"id,ref,text,x,x\n1,007,calm,a,b\n"}, "out.jsonl", {.id = "ref"}) ==
      R"json({"id":"007","input_id":"1","ref":"007","text":"calm","x":"a","x (2)":"b","labels":[],"scores":{"fire":0.25}}
)json");
}

TEST_CASE("CSV output joins the columns of all files and holds no formula") {
  CHECK(code({"text;Labels;input_Labels\n=fire();a;-3.5\n;b;@c\n",
              "{\"text\": \"calm\"}\n{\"text\": \"a,b\", \"=k\": [1]}"},
             "out.CSV") ==
        "text,input_Labels (2),input_Labels,'=k,labels,score: fire\n"
        "'=fire(),a,-3.5,,fire,0.876543\n"
        ",b,'@c,,,\n"
        "calm,,,,,0.25\n"
        "\"a,b\",,,[1],,0.25\n");
}

TEST_CASE("both outputs read back as the predictions") {
  const Names words = {"-dash", "[x]", "a, b", "c; d", "NA", "never", "p|q"};
  const test::Scratch scratch;
  const Path plain = scratch.write("plain.tsv",
                                   "id\ttext\tlabels\n1\ta, b\told\n2\tc; d a, b\t\n3\t-dash\t\n4\t[x]\t\n"
                                   "5\tNA\t\n6\tp|q\t\n7\tcalm\told\n8\t\told\n");
  const Path exported = scratch.write("export.tsv",
                                      " \tEvents\tReport 1\tReport 2\nACN\tAnomaly\tNarrative\tNarrative\n"
                                      "1\tConflict NMAC\tcalm\ta, b\n");
  for (const char* name : {"out.csv", "out.jsonl"}) {
    for (const Path& input : {plain, exported}) {
      CAPTURE(input.string() + " " + name);
      const Coder coder = word_coder(words);
      const Reports source = read_reports({input}, {}, {});
      const CodingResult result = code_reports({input}, {}, coder, scratch / name, {});
      CHECK(result.documents == source.size());
      CHECK(result.without_text == (input == plain ? 1 : 0));

      LabelMatrix expected = coder.predict(source.texts).labels;
      if (input == plain) std::ranges::fill(expected.row(7), Truth::unknown);
      const Reports coded = read_reports({scratch / name}, {}, {.labels = true});
      CHECK(coded.ids == source.ids);
      CHECK(coded.names.list() == words);
      CHECK(coded.labels == expected);
    }
  }
}

TEST_CASE("a pipe is coded in small batches") {
  const test::Scratch scratch;
  REQUIRE(::mkfifo((scratch / "pipe").c_str(), 0600) == 0);
  const std::jthread writer([&] {
    std::ofstream pipe(scratch / "pipe");
    pipe << "id,text\n";
    for (int i = 0; i < 1000; ++i) pipe << i << (i % 3 == 0 ? ",fire\n" : ",calm\n");
  });
  Coder coder = word_coder({"fire"});
  coder.predict = [predict = coder.predict](std::span<const std::string> texts) {
    CHECK(texts.size() <= 256);
    return predict(texts);
  };
  CHECK(code_reports({scratch / "pipe"}, {}, coder, scratch / "out.csv", {}).documents == 1000);
  const Reports coded = read_reports({scratch / "out.csv"}, {}, {});
  CHECK(coded.ids.back() == "999");
  CHECK(count_by_label(coded.labels, Truth::yes).at(0) == 334);
}

TEST_CASE("a fault shows before the model runs and leaves the old output") {
  const test::Scratch scratch;
  const Path output = scratch.write("out.csv", "old");
  std::string bytes = "id,text\n";
  for (int i = 0; i < 300; ++i) bytes += "1,calm\n";
  const Coder never_called{.names = LabelNames({"fire"})};
  CHECK_REFUSED(code_reports({scratch.write("in", bytes + "2,a,b\n")}, {}, never_called, output, {}), "in:302:");
  CHECK_REFUSED(code_reports({scratch.write("in", "{\"body\": \"a\"}")}, {}, never_called, output, {}), "--text");
  CHECK(read_file(output) == "old");
  CHECK_REFUSED(code({bytes}, "out.xlsx"), ".jsonl or .csv");
}

}  // namespace
}  // namespace interlock
