#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// One check, from files to a report. This header needs only the standard library.
namespace plumbline {

/// The options of `plumbline check`. An empty string is an option that was not given.
struct CheckOptions {
  /// Tile IR bytecode, LLVM IR, PTX, cubins, files that hold fatbins, and folders of these.
  std::vector<std::string> files;
  std::string manifest;
  std::string source_root;
  /// Symbols or source names; empty for all.
  std::vector<std::string> kernels;
  /// The mode that the build was asked for: "none", "line" or "full".
  std::string mode;
  /// To assemble for, or to select among the cubins.
  std::vector<std::string> archs;
  /// A release, a mix, the path of a tileiras, or components alone.
  std::string toolchain;
  bool install = false;
  /// Tables to apply besides the built-in one.
  std::vector<std::string> limitation_files;
  bool no_limitations = false;
  bool cross_check = false;
  bool fail_on_warning = false;
  /// A baseline, or an earlier report in JSON, to tell new findings from old.
  std::string baseline;
  bool fail_on_new = false;
  /// By rule or gap: "error", "warning", "note" or "off".
  std::map<std::string, std::string> severities;
  /// Record every location and the sources, which only JSON and HTML show.
  bool with_locations = true;
  /// Threads, and assemblers at once; 0 for one on each core. The report does not depend on it.
  size_t jobs = 0;
  /// If set, it is told as the work goes on, such as 12, 200 and "images read". Calls come from any
  /// thread, one at a time.
  std::function<void(size_t done, size_t total, std::string_view what)> progress;
  /// Where the assemblers' output is kept for later checks; empty for the usual folder.
  std::string cache_folder;
  /// In MiB, if not the usual limit. With 0 everything is assembled anew, and nothing is kept.
  std::optional<uint32_t> cache_limit;
  /// If set, it is told of what does not change the result, such as a damaged entry of the cache.
  /// Calls come from any thread.
  std::function<void(std::string_view)> remark;
  /// A folder to save the PTX and the cubins in that the check assembles.
  std::string keep;
  /// Also fail on each gap that another file or option would close.
  bool fail_on_unchecked = false;
  /// Shell patterns for the ends of source paths. Findings in those sources are left out.
  std::vector<std::string> excluded_sources;
  /// The ids of limitations that are to waive nothing.
  std::vector<std::string> forbidden_limitations;
  /// Tools whose version the files do not name, such as "triton=3.9.0".
  std::vector<std::string> made_by;
};

struct Report;

class CheckResult {
 public:
  explicit CheckResult(std::shared_ptr<const Report> report);

  /// 0 passed, with warnings and known limitations; 1 findings; 2 could not check.
  int exit_code() const;
  /// Why the check could not be made, a line each.
  const std::vector<std::string>& errors() const;
  std::string text() const;
  std::string json() const;
  /// In any `--format` of the command line. Throws std::runtime_error for another.
  std::string render(const std::string& format) const;
  /// For Plumbline's own code: report/report.h defines it.
  const Report& report() const { return *report_; }

 private:
  std::shared_ptr<const Report> report_;
};

/// Bad input does not throw: it is a result with exit code 2.
CheckResult check(const CheckOptions& options);

}  // namespace plumbline
