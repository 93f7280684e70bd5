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

  /// This one and the extras. Throws Error for a wrong extra, and for two that go to one place.
  std::vector<Output> all() const;
  bool has_format(std::string_view wanted) const;
};

/// Throws Error if writing `path` would replace a file that the options name.
void require_apart(const std::string& path, const CheckOptions& options);
void require_apart(const Output& output, const CheckOptions& options);

/// What `make` gives, or a report of its Error.
Report report_or_error(const std::function<Report()>& make);

/// Returns the exit code. The report's errors go to standard error too.
int emit_report(const Report& report, const Output& output);

}  // namespace plumbline::cli
