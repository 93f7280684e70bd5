#include "report/html/parts.h"

#include <fmt/core.h>

#include "report/markup.h"

namespace plumbline::html {

std::string badge(std::string_view tone, std::string_view text) {
  return fmt::format(R"(<span class="badge {}">{}</span>)", tone, xml_text(text));
}

std::string preformatted(std::string_view lines) {
  return lines.empty() ? "" : fmt::format("<pre>{}</pre>\n", xml_lines(lines));
}

std::string details(std::string_view summary, std::string_view body, bool is_open) {
  return fmt::format("<details{}><summary>{}</summary>\n{}</details>\n", is_open ? " open" : "",
                     summary, body);
}

std::string table(std::string_view label, std::string_view rows) {
  return fmt::format(
      "<div class=\"wide\" role=\"region\" tabindex=\"0\" "
      "aria-label=\"{}\"><table>\n{}</table></div>\n",
      xml_text(label), rows);
}

}  // namespace plumbline::html
