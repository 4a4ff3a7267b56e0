#include "cli/page_file.h"

#include <algorithm>

#include "base/error.h"
#include "base/names.h"
#include "cli/command.h"
#include "cli/console.h"

namespace interlock::cli {
namespace {

namespace fs = std::filesystem;

// Absolute, and with no slash at its end.
Path resolved(const Path& path) {
  std::error_code error;
  Path whole = fs::weakly_canonical(fs::absolute(path), error);
  if (error) whole = path;
  return whole.has_filename() ? whole : whole.parent_path();
}

}  // namespace

void PageFile::check(const std::vector<Path>& inputs, const Path& model) const {
  if (!wanted()) return;
  if (const std::string ending = name_key(report.extension().string()); ending != ".html" && ending != ".htm")
    throw InputError(Location{report}, "--report names the page to write, which must end in .html");
  refuse_overwriting(report, inputs);
  if (!model.empty()) {
    const Path folder = resolved(model), page = resolved(report);
    if (std::ranges::mismatch(folder, page).in1 == folder.end())
      throw InputError(Location{report}, "a model's folder is shared and replaced whole; write the page beside it");
  }
  const AtomicFile can_be_written(report);
}

void PageFile::write(std::string_view html) const {
  write_file(report, html);
  console_progress().note(fmt::format("Wrote the page {}.", report.string()));
}

void PageOptions::check_quote() const {
  if (quote && !wanted()) throw InputError("--quote needs --report FILE.html");
}

std::string file_names(const std::vector<Path>& files) {
  constexpr std::size_t kShown = 4;
  std::string names;
  for (std::size_t i = 0; i < std::min(files.size(), kShown); ++i)
    names += (i > 0 ? ", " : "") +
             (files[i].has_stem() && files[i] != "." ? files[i] : resolved(files[i])).filename().string();
  return files.size() > kShown ? fmt::format("{} and {} more", names, files.size() - kShown) : names;
}

}  // namespace interlock::cli
