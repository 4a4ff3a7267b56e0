#include "neural/tokenizers/json_file.h"

namespace interlock {

std::string read_tokenizer_file(const Path& path) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  std::string text = read_file(path, std::size_t{32} << 20);
  if (!simdjson::validate_utf8(text)) throw InputError(Location{path}, "this is not UTF-8 text");
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  return text;
}

JsonFile::JsonFile(Path path) : path_(std::move(path)), exists_(std::filesystem::exists(path_)) {
  const std::string text = exists_ ? read_tokenizer_file(path_) : "{}";
  parser_.number_as_string(true);  // Transformers writes "no length limit" as an integer of 31 digits.
  if (const simdjson::error_code error = parser_.parse(text).get(root_)) {
    throw InputError(location(), "this is not a JSON object ({})", simdjson::error_message(error));
  }
}

}  // namespace interlock
