#include "base/parallel.h"
#include "data/reports/reports.h"
#include "python/bindings.h"
#include "python/keywords.h"

namespace interlock::python {
namespace {

JsonDict reports_in(const std::vector<Path>& files, bool needs_text, const nb::dict& keywords) {
  const auto options = read_keywords<ReadOptions>(keywords);
  Reports reports = without_gil([&] { return read_reports(files, options, {.text = needs_text, .truth = true}); });
  JsonDict result;
  result["ids"] = reports.ids;
  result["texts"] = reports.texts;
  result["labels"] = reports.names.list();
  result["cells"] = to_array<std::uint8_t>(std::move(reports.labels));
  result["notes"] = reports.notes;
  return result;
}

}  // namespace
}  // namespace interlock::python

NB_MODULE(_logic, module) {
  using namespace interlock::python;
  nb::set_leak_warnings(false);  // Programs that keep a model until they exit are not at fault.
  translate_errors();
  nb::dict keywords;
  keywords["ReadOptions"] = describe_keywords<interlock::ReadOptions>();
  bind_rules(module, keywords);
  bind_temporal(module, keywords);
  module.attr("_keywords") = keywords;
  module.def("read_reports", reports_in);
  module.def("use_threads", interlock::use_threads);
  module.def("version", [] { return INTERLOCK_VERSION; });
}
