#include "base/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "base/error.h"

namespace interlock {
namespace {

constexpr std::size_t kHeldBytes = std::size_t{2} << 20;
constexpr std::size_t kFetchedBytes = std::size_t{64} << 10;

[[noreturn]] void fail() {
  throw Failure("cannot use a temporary file: {}; set TMPDIR to a folder with room", std::strerror(errno));
}

FileHandle nameless_file() {
  std::string name = std::filesystem::temp_directory_path() / "interlock-XXXXXX";
  const int descriptor = ::mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0 || ::unlink(name.c_str()) != 0) fail();
  return FileHandle(::fdopen(descriptor, "w+"));
}

}  // namespace

void Spool::append(std::string_view bytes) {
  if (held_.size() + bytes.size() > kHeldBytes) {
    if (!file_) file_ = nameless_file();
    if (!file_ || std::fwrite(held_.data(), 1, held_.size(), file_.get()) != held_.size() ||
        std::fflush(file_.get()) != 0)
      fail();
    written_ += held_.size();
    held_.clear();
  }
  held_ += bytes;
}

std::string_view Spool::Reader::take(std::size_t count) {
  if (ahead_.size() < count && position_ >= spool_.written_) {
    ahead_ = std::string_view(spool_.held_).substr(position_ - spool_.written_);
  } else if (ahead_.size() < count) {
    buffer_.resize(std::min(std::max(count, kFetchedBytes), spool_.written_ - position_));
    if (::pread(::fileno(spool_.file_.get()), buffer_.data(), buffer_.size(), static_cast<off_t>(position_)) !=
        std::ssize(buffer_))
      fail();
    ahead_ = buffer_;
  }
  if (ahead_.size() < count) throw std::out_of_range("a spool was read past its end");
  const std::string_view bytes = ahead_.substr(0, count);
  ahead_.remove_prefix(count);
  position_ += count;
  return bytes;
}

}  // namespace interlock
