#include "pages/render.h"

#include <fmt/format.h>

#include <inja/inja.hpp>

#include "pages/draw/words.h"

namespace interlock {

std::optional<std::string_view> page_template(std::string_view file);

namespace pages {
namespace {

inja::json cleaned(const Json& value) {
  if (value.is_string()) return printable(value.get_ref<const std::string&>());
  if (!value.is_structured()) return value;
  inja::json copy = value.is_array() ? inja::json::array() : inja::json::object();
  for (const auto& [key, item] : value.items()) {
    (value.is_array() ? copy.emplace_back() : copy[printable(key)]) = cleaned(item);
  }
  return copy;
}

void add_functions(inja::Environment& environment) {
  using Given = inja::Arguments&;
  environment.add_callback("fixed", 2,
                           [](Given a) { return fmt::format("{:.{}f}", a[0]->get<double>(), a[1]->get<int>()); });
  environment.add_callback("percent", 1, [](Given a) { return percent(*a[0]); });
  environment.add_callback("chance", 1, [](Given a) { return chance(*a[0]); });
  environment.add_callback("whole", 1, [](Given a) { return whole(*a[0]); });
  environment.add_callback("count", 2, [](Given a) { return counted(*a[0], a[1]->get<std::string>()); });
  environment.add_callback("short", 2, [](Given a) { return shortened(a[0]->get<std::string>(), *a[1]); });
}

}  // namespace

std::string render(const std::string& file, const Json& view, const PageSources& sources) {
  inja::Environment environment;
  environment.set_html_autoescape(true);
  environment.set_search_included_templates_in_files(false);
  add_functions(environment);
  const auto load = [&](const auto& /*folder*/, const std::string& name) {
    const std::optional<std::string_view> text = page_template(name);
    if (!text) throw std::logic_error("no template is named " + name);
    return environment.parse(*text);
  };
  environment.set_include_callback(load);

  inja::json data = cleaned(view);
  data["version"] = INTERLOCK_VERSION;
  data["sources"] = inja::json::array();
  for (const auto& [name, value] : sources) data["sources"].push_back({{"name", name}, {"value", printable(value)}});
  return environment.render(load("", file), data);
}

}  // namespace pages
}  // namespace interlock
