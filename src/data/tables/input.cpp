#include "data/tables/input.h"

#include <iconv.h>
#include <simdjson.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstring>

#include "base/error.h"

namespace interlock {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{256} << 10;
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";

// A piece at a time, since a file may have none of either line end.
std::size_t line_length(std::string_view bytes) {
  constexpr std::size_t kPiece = 512;
  for (std::size_t first = 0; first < bytes.size(); first += kPiece) {
    const std::string_view piece = bytes.substr(first, kPiece);
    if (const std::size_t end = std::min(piece.find('\n'), piece.find('\r')); end < kPiece) return first + end;
  }
  return bytes.size();
}

}  // namespace

void Input::CloseConverter::operator()(void* converter) const { iconv_close(converter); }

Input::Input(const Path& path, const std::string& encoding) : name_(path.string()), file_(open_for_reading(path)) {
  read(buffer_, kChunkBytes);
  if (!encoding.empty() && !is_zip()) {
    void* converter = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
      throw InputError("no encoding is named \"{}\"; `iconv -l` lists them", encoding);
    }
    converter_.reset(converter);
    unconverted_.swap(buffer_);
    convert();
  }
  if (window().starts_with(kByteOrderMark)) consume(kByteOrderMark.size(), 0);
}

void Input::extend() {
  buffer_.erase(0, start_);
  start_ = 0;
  if (buffer_.size() >= kMaxRowBytes) {
    throw InputError(Location{name_, line_}, "this row is longer than the limit of {} MiB; is a quote left open?",
                     kMaxRowBytes >> 20);
  }
  // The window doubles, so scanning a long row again from its start takes linear time in all.
  read(converter_ ? unconverted_ : buffer_, std::max(kChunkBytes, buffer_.size()));
  if (converter_) convert();
}

void Input::read(std::string& into, std::size_t bytes) {
  const std::size_t held = into.size();
  into.resize(held + bytes);
  const std::size_t count = std::fread(into.data() + held, 1, bytes, file_.get());
  if (std::ferror(file_.get()) != 0) throw Failure("{}: cannot read: {}", name_, std::strerror(errno));
  into.resize(held + count);
  last_ = count < bytes;
}

void Input::convert() {
  char* from = unconverted_.data();
  std::size_t from_left = unconverted_.size();
  std::size_t to_left = 4 * from_left;
  buffer_.resize(buffer_.size() + to_left);
  char* to = buffer_.data() + buffer_.size() - to_left;
  const bool stopped = iconv(converter_.get(), &from, &from_left, &to, &to_left) == static_cast<std::size_t>(-1);
  const bool invalid = stopped && (errno != EINVAL || last_);  // EINVAL: the chunk ends inside a character.
  buffer_.resize(buffer_.size() - to_left);
  unconverted_.erase(0, unconverted_.size() - from_left);
  if (invalid) {
    throw InputError(Location{name_, line_ + count_line_ends(window())}, "this is not text in the given --encoding");
  }
}

std::optional<std::string_view> Input::take_line() {
  for (;; extend()) {
    const std::string_view bytes = window();
    const std::size_t size = line_length(bytes);
    if (size + 1 >= bytes.size() && !last_) continue;  // The next byte may be the LF of a CRLF.
    if (bytes.empty()) return std::nullopt;
    require_utf8(bytes.substr(0, size), line_);
    consume(size + line_end_size(bytes.substr(size)), 1);
    return bytes.substr(0, size);
  }
}

std::string Input::take_all(std::size_t max_bytes) {
  std::string bytes(window());
  start_ = buffer_.size();
  while (!last_) {
    read(bytes, kChunkBytes);
    if (bytes.size() > max_bytes) throw InputError(Location{name_}, "larger than the limit of {} MiB", max_bytes >> 20);
  }
  return bytes;
}

void Input::require_utf8(std::string_view bytes, std::size_t line) const {
  if (simdjson::validate_utf8(bytes)) return;
  throw InputError(Location{name_, line},
                   "this is not UTF-8 text; save the file as UTF-8, or name its encoding, as in --encoding "
                   "windows-1252 or --encoding utf-16");
}

std::size_t count_line_ends(std::string_view bytes) {
  auto count = static_cast<std::size_t>(std::ranges::count(bytes, '\n'));
  for (std::size_t at = bytes.find('\r'); at != std::string_view::npos; at = bytes.find('\r', at + 1)) {
    count += line_end_size(bytes.substr(at)) == 1;
  }
  return count;
}

}  // namespace interlock
