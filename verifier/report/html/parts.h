#pragma once

#include <string>
#include <string_view>

#include "report/html/filter.h"
#include "report/report.h"

/// Parts of the HTML page. It has no script: what opens is a `details` element.
namespace plumbline::html {

/// `tone` is a class of style.css: "good", "known", "bad" or "quiet".
std::string badge(std::string_view tone, std::string_view text);
/// A `pre` element of printable lines.
std::string preformatted(std::string_view lines);
/// Both parts are HTML.
std::string details(std::string_view summary, std::string_view body, bool is_open = false);
/// `rows` is HTML. A table that is too wide scrolls, by keyboard too.
std::string table(std::string_view label, std::string_view rows);

/// Each kernel's sources and inline tree, with a column for each stage.
std::string kernels_section(const Report& report, Filter& filter);
std::string matrix_section(const Report& report, const Matrix& matrix);

}  // namespace plumbline::html
