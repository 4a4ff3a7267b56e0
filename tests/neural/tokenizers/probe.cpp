// Lets tests/oracles/test_tokenizer.py compare the tokenizer with Transformers.
//
//   tokenizer_probe FOLDER MAX_TOKENS [SAVE_FOLDER]
//
// Reads texts from standard input, each ended by the byte FF, which UTF-8 never uses. Prints a line of ids for each,
// and on standard error the seconds that loading and encoding took.

#include <chrono>
#include <iostream>

#include "neural/tokenizers/tokenizer.h"

int main(int argc, char** argv) try {
  if (argc < 3) throw std::invalid_argument("usage: tokenizer_probe FOLDER MAX_TOKENS [SAVE_FOLDER]");
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;
  std::ios::sync_with_stdio(false);

  Clock::time_point start = Clock::now();
  const auto tokenizer = interlock::load_tokenizer(argv[1]);
  const Seconds loading = Clock::now() - start;
  if (argc > 3) tokenizer->save(argv[3]);

  const std::size_t max_tokens = std::stoull(argv[2]);
  Seconds encoding{};
  for (std::string text; std::getline(std::cin, text, '\xFF');) {
    start = Clock::now();
    const interlock::Encoding result = tokenizer->encode(text, max_tokens);
    encoding += Clock::now() - start;
    for (const std::int32_t id : result.ids) std::cout << id << ' ';
    std::cout << '\n';
  }
  std::cerr << loading.count() << ' ' << encoding.count() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
