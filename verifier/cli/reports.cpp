#include "cli/reports.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "cli/console.h"
#include "cli/overwrite.h"
#include "report/render.h"
#include "support/error.h"
#include "support/output.h"
#include "support/text.h"

namespace plumbline::cli {
namespace {

void emit_one(const Report& report, const Output& output) {
  // A baseline is committed, and one of a check that broke off would lack what it missed.
  if (output.format == "baseline" && report.verdict == Verdict::kError) return;
  if (output.format != "text" || !is_standard_output(output.path)) {
    emit(output.path, render(report, output.format));
  } else if (!report.artifacts.empty() ||
             (!report.folders.empty() && !report.not_checked.empty())) {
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
  return outputs;
}

bool Output::has_format(std::string_view wanted) const {
  return std::ranges::count(all(), wanted, &Output::format) > 0;
}

void require_places(const Output& output, const CheckOptions& options,
                    std::vector<std::string> other_paths) {
  std::vector<std::string> paths = std::move(other_paths);
  for (const Output& one : output.all()) paths.push_back(one.path);
  std::set<std::string> places;
  for (const std::string& path : paths) {
    std::error_code ignored;
    const std::string place =
        is_standard_output(path)
            ? "standard output"
            : std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored).string();
    if (!ignored && place != "/dev/null" && !places.insert(place).second)
      fail("{}: two reports would go there", place);
    require_replaceable(path, options);
  }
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
  std::vector<std::string> failures;
  for (const Output& one : output.all()) {
    try {
      emit_one(report, one);
    } catch (const Error& error) {
      failures.emplace_back(error.what());
    }
  }
  for (const std::string& error : report.errors) complain("error", error);
  if (failures.empty()) return exit_code_of(report.verdict);
  amend_report(report, failures, output);
  return exit_code_of(Verdict::kError);
}

void amend_report(Report report, const std::vector<std::string>& errors, const Output& output) {
  for (const std::string& error : errors) complain("error", error);
  report.errors.insert(report.errors.end(), errors.begin(), errors.end());
  report.verdict = Verdict::kError;
  for (const Output& one : output.all()) {
    try {
      if (has_content_to_lose(one.path)) emit_one(report, one);
    } catch (const Error&) {
      continue;  // The run has failed already, and has said why.
    }
  }
}

}  // namespace plumbline::cli
