// Trains a model under rules, and codes new reports: code_reports REPORTS RULES NEW
#include <exception>

#include "text/recipes/train.h"

int main(int argc, char** argv) try {
  using namespace interlock;
  if (argc != 4) throw InputError("usage: code_reports REPORTS RULES NEW");
  const Reports coded = read_reports({argv[1]}, {}, {.text = true, .labels = true});
  const TextModel model = train_text_model(coded, read_rules(argv[2]), {.encoder = "ngram"}).model;

  const Reports fresh = read_reports({argv[3]}, {}, {.text = true});
  const Predictions answers = predict(model, fresh.texts);
  for (std::size_t row = 0; row < fresh.size(); ++row) {
    for (std::size_t label = 0; label < model.labels.size(); ++label) {
      if (answers.labels(row, label) == Truth::yes) fmt::print("{}: {}\n", fresh.ids[row], model.labels[label]);
    }
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
