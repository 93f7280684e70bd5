#pragma once

#include <array>
#include <string>
#include <string_view>

#include "report/report.h"

namespace plumbline {

inline constexpr auto kFormats = std::to_array<std::string_view>(
    {"text", "json", "markdown", "github", "sarif", "junit", "html", "baseline", "code-scanning"});

/// In one of kFormats. Throws Error for any other.
std::string render(const Report& report, std::string_view format);

struct TextStyle {
  bool colour = false;
  /// False where the caller shows them on standard error.
  bool with_errors = true;
};

std::string render_text(const Report& report, const TextStyle& style);
std::string render_json(const Report& report);
std::string render_markdown(const Report& report);
std::string render_github(const Report& report);
std::string render_sarif(const Report& report);
/// SARIF with only what should be an open alert on GitHub.
std::string render_code_scanning(const Report& report);
std::string render_junit(const Report& report);
std::string render_html(const Report& report);

/// A toolchain by itself: each component's version and file.
std::string render_json(const Fingerprint& fingerprint, const PerComponent<std::string>& files);

}  // namespace plumbline
