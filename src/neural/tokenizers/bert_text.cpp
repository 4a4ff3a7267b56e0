#include "neural/tokenizers/bert_text.h"

#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#include "base/error.h"

namespace interlock {
namespace {

// The Unicode versions of the tables in Hugging Face tokenizers. It treats a later character as a plain letter.
constexpr int kCategoryVersion = 8;
constexpr int kDecompositionVersion = 9;
constexpr int kCaseVersion = 16;

// Characters that have since moved into or out of punctuation or the non-spacing marks, with their category then.
constexpr std::pair<UChar32, std::uint32_t> kFormerCategories[] = {
    {0x166D, U_GC_PO_MASK}, {0x1734, U_GC_MN_MASK},  {0x1885, U_GC_LO_MASK}, {0x1886, U_GC_LO_MASK},
    {0xA9BD, U_GC_MC_MASK}, {0x111C9, U_GC_PO_MASK}, {0x1171E, U_GC_MN_MASK}};

constexpr UChar32 kReplacement = 0xFFFD;
constexpr UChar32 kDottedCapitalI = 0x130;  // The one character whose lower case is two.

bool exists_in(int version, UChar32 c) {
  UVersionInfo age;
  u_charAge(c, age);
  return age[0] <= version;
}

bool has_category(UChar32 c, std::uint32_t mask) {
  for (const auto& [moved, category] : kFormerCategories) {
    if (c == moved) return (category & mask) != 0;
  }
  return (U_GET_GC_MASK(c) & mask) != 0 && exists_in(kCategoryVersion, c);
}

bool is_ideograph(UChar32 c) {
  // The sixth range starts at 2B820 in the original BERT.
  static constexpr std::pair<UChar32, UChar32> kRanges[] = {{0x4E00, 0x9FFF},   {0x3400, 0x4DBF},   {0x20000, 0x2A6DF},
                                                            {0x2A700, 0x2B73F}, {0x2B740, 0x2B81F}, {0x2B920, 0x2CEAF},
                                                            {0xF900, 0xFAFF},   {0x2F800, 0x2FA1F}};
  return std::ranges::any_of(kRanges, [c](const auto& range) { return range.first <= c && c <= range.second; });
}

bool is_printable_ascii(char c) { return c >= ' ' && c <= '~'; }

bool is_punctuation(UChar32 c) {
  if (c >= 0x80) return has_category(c, U_GC_P_MASK);
  return (c >= '!' && c <= '/') || (c >= ':' && c <= '@') || (c >= '[' && c <= '`') || (c >= '{' && c <= '~');
}

// The character at `offset`, which moves past it.
UChar32 next_character(std::string_view text, std::size_t& offset) {
  UChar32 c = 0;
  U8_NEXT_OR_FFFD(text, offset, text.size(), c);  // NOLINT(bugprone-inc-dec-in-conditions): inside ICU's macro.
  return c;
}

const UNormalizer2* canonical_decomposition() {
  UErrorCode status = U_ZERO_ERROR;
  const UNormalizer2* form = unorm2_getNFDInstance(&status);
  if (U_FAILURE(status)) throw Failure("cannot load the Unicode tables: {}", u_errorName(status));
  return form;
}

// Builds normalised text from characters.
class Normalizer {
 public:
  Normalizer(const NormalizerOptions& options, std::size_t expected_size) : options_(options) {
    text_.reserve(expected_size);
  }

  void add_printable_ascii(std::string_view run) {
    flush_marks();
    text_ += run;
    if (!options_.lower_case) return;
    for (char& c : std::span(text_).last(run.size())) c = c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
  }

  void add(UChar32 c) {
    const bool dropped = c == kReplacement || has_category(c, U_GC_CC_MASK | U_GC_CF_MASK | U_GC_CO_MASK);
    if (dropped && c != '\t' && c != '\n' && c != '\r') return;
    if (u_isUWhiteSpace(c) != 0) return add_printable_ascii(" ");

    const bool alone = options_.split_chinese && is_ideograph(c);
    if (alone) add_printable_ascii(" ");
    if (options_.strip_accents) {
      add_decomposed(c);
    } else {
      write(c);
    }
    if (alone) add_printable_ascii(" ");
  }

  std::string finish() && {
    flush_marks();
    return std::move(text_);
  }

 private:
  void add_decomposed(UChar32 c) {
    if (!exists_in(kDecompositionVersion, c)) {
      flush_marks();
      return write(c);
    }
    std::array<UChar, 32> parts{};  // ICU's limit for a decomposition is 31.
    UErrorCode status = U_ZERO_ERROR;
    const int length = unorm2_getDecomposition(canonical_decomposition(), c, parts.data(), parts.size(), &status);
    if (length < 0) return add_unless_accent(c);
    for (int i = 0; i < length;) {
      U16_NEXT(parts, i, length, c);
      add_unless_accent(c);
    }
  }

  void add_unless_accent(UChar32 c) {
    const bool combines = u_getCombiningClass(c) != 0;
    if (!combines) flush_marks();
    if (has_category(c, U_GC_MN_MASK)) return;
    if (combines) return marks_.push_back(c);
    write(c);
  }

  void flush_marks() {
    if (marks_.empty()) return;
    std::ranges::stable_sort(marks_, {}, u_getCombiningClass);
    for (const UChar32 mark : marks_) write(mark);
    marks_.clear();
  }

  void write(UChar32 c) {
    const UChar32 cased = options_.lower_case && exists_in(kCaseVersion, c) ? u_tolower(c) : c;
    std::array<char, U8_MAX_LENGTH> bytes{};
    std::size_t length = 0;
    U8_APPEND_UNSAFE(bytes, length, cased);
    text_.append(bytes.data(), length);
    if (options_.lower_case && c == kDottedCapitalI) text_ += "\u0307";
  }

  NormalizerOptions options_;
  std::string text_;
  std::vector<UChar32> marks_;  // Combining marks that wait to be put in canonical order.
};

}  // namespace

std::string normalize(std::string_view text, const NormalizerOptions& options) {
  Normalizer normalizer(options, text.size());
  while (!text.empty()) {
    std::size_t length = std::ranges::find_if_not(text, is_printable_ascii) - text.begin();
    if (length > 0) {
      normalizer.add_printable_ascii(text.substr(0, length));
    } else {
      normalizer.add(next_character(text, length));
    }
    text.remove_prefix(length);
  }
  return std::move(normalizer).finish();
}

std::string_view take_word(std::string_view& text) {
  while (text.starts_with(' ')) text.remove_prefix(1);
  std::size_t length = 0;
  for (std::size_t next = 0; next < text.size(); length = next) {
    const UChar32 c = next_character(text, next);
    if (c == ' ' || is_punctuation(c)) {
      if (length == 0) length = next;
      break;
    }
  }
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

bool word_character_before(std::string_view text, std::size_t offset) {
  if (offset == 0) return false;
  std::size_t start = offset - 1;
  while (start > 0 && U8_IS_TRAIL(text[start])) --start;
  return word_character_at(text, start);
}

bool word_character_at(std::string_view text, std::size_t offset) {
  if (offset >= text.size()) return false;
  const UChar32 c = next_character(text, offset);
  return u_isUAlphabetic(c) != 0 || u_hasBinaryProperty(c, UCHAR_JOIN_CONTROL) != 0 ||
         (U_GET_GC_MASK(c) & (U_GC_M_MASK | U_GC_ND_MASK | U_GC_PC_MASK)) != 0;
}

}  // namespace interlock
