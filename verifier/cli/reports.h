#pragma once

#include <functional>
#include <string>
#include <vector>

#include "gate/plumbline.h"
#include "report/report.h"

/// Where reports go.
namespace plumbline::cli {

struct Output {
  std::string format = "text";
  /// Empty for standard output.
  std::string path;
  /// More of them, each as FORMAT=FILE.
  std::vector<std::string> extras;

  /// This one and the extras. Throws Error for a wrong extra.
  std::vector<Output> all() const;
  bool has_format(std::string_view wanted) const;
};

/// Throws Error if two of the reports and `other_paths` would go to one place, or if one of them
/// must not be replaced.
void require_places(const Output& output, const CheckOptions& options,
                    std::vector<std::string> other_paths = {});

/// What `make` gives, or a report of its Error.
Report report_or_error(const std::function<Report()>& make);

/// Returns the exit code. The report's errors go to standard error too.
int emit_report(const Report& report, const Output& output);

/// For errors that come after a report was written: its files then have those and their verdict.
void amend_report(Report report, const std::vector<std::string>& errors, const Output& output);

}  // namespace plumbline::cli
