#include "cli/reports.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "cli/console.h"
#include "report/render.h"
#include "support/error.h"
#include "support/output.h"
#include "support/text.h"

namespace plumbline::cli {
namespace {

void emit_one(const Report& report, const Output& output) {
  if (output.format != "text" || !is_standard_output(output.path)) {
    emit(output.path, render(report, output.format));
  } else if (!report.artifacts.empty()) {
    emit(output.path, render_text(report, {.colour = wants_colour(), .with_errors = false}));
  }
}

}  // namespace

std::vector<Output> Output::all() const {
  std::vector<Output> outputs = {{format, path}};
  for (const std::string& extra : extras) {
    const size_t equals = extra.find('=');
    if (equals == std::string::npos || equals + 1 == extra.size() ||
        !contains(kFormats, extra.substr(0, equals)))
      fail("--report: \"{}\" is not FORMAT=FILE, with one of {}", extra, join(kFormats, ", "));
    outputs.push_back({extra.substr(0, equals), extra.substr(equals + 1)});
  }
  std::set<std::string> places;
  for (const Output& output : outputs) {
    std::error_code ignored;
    const std::string place =
        is_standard_output(output.path)
            ? "standard output"
            : std::filesystem::weakly_canonical(std::filesystem::absolute(output.path), ignored)
                  .string();
    if (!ignored && place != "/dev/null" && !places.insert(place).second)
      fail("{}: two reports would go there", place);
  }
  return outputs;
}

bool Output::has_format(std::string_view wanted) const {
  return std::ranges::count(all(), wanted, &Output::format) > 0;
}

void require_apart(const std::string& path, const CheckOptions& options) {
  require_distinct(path, options.files);
  require_distinct(path, options.limitation_files);
  require_distinct(path, std::array{options.manifest, options.baseline});
}

void require_apart(const Output& output, const CheckOptions& options) {
  for (const Output& one : output.all()) require_apart(one.path, options);
}

Report report_or_error(const std::function<Report()>& make) {
  try {
    return make();
  } catch (const Error& error) {
    return {.errors = {error.what()}};
  }
}

int emit_report(const Report& report, const Output& output) {
  // Even a check that could not be made replaces all its reports, so that no stale pass stays.
  std::vector<std::string> errors = report.errors;
  for (const Output& one : output.all()) {
    try {
      emit_one(report, one);
    } catch (const Error& error) {
      errors.emplace_back(error.what());
    }
  }
  for (const std::string& error : errors) complain("error", error);
  return exit_code_of(errors.empty() ? report.verdict : Verdict::kError);
}

}  // namespace plumbline::cli
