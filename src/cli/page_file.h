#pragma once

#include <string>
#include <vector>

#include "base/files.h"

namespace interlock::cli {

// --report.
struct PageFile {
  Path report;

  void describe(auto&& option) { option("report", report, "Also write the results as one page, to this .html file"); }

  bool wanted() const { return !report.empty(); }
  // For before the work. Throws an InputError if the page could not be written, or would harm an input or the model.
  void check(const std::vector<Path>& inputs, const Path& model = {}) const;
  void write(std::string_view html) const;
};

// With --quote, for a page about reports.
struct PageOptions : PageFile {
  bool quote = false;

  void describe(auto&& option) {
    PageFile::describe(option);
    option("quote", quote, "Let that page quote the reports of the worst mistakes");
  }

  // Throws an InputError if there is no page to quote on.
  void check_quote() const;
};

// The first few, without their folders, since pages are passed on.
std::string file_names(const std::vector<Path>& files);

}  // namespace interlock::cli
