#include "cli/earlier_reports.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <vector>

#include "cli/console.h"
#include "report/names.h"
#include "report/render.h"
#include "support/error.h"
#include "support/files.h"
#include "support/output.h"
#include "support/stop_signals.h"
#include "support/text.h"

namespace plumbline::cli {
namespace {

/// A format names itself within this many bytes.
constexpr size_t kReportHeadSize = 4096;

struct EarlierReport {
  /// With links resolved.
  std::string path;
  std::string_view format;
  struct stat status;

  /// A run writes a new file and renames it over the old one.
  bool is_still_there() const {
    struct stat now{};
    return stat(path.c_str(), &now) == 0 && now.st_ino == status.st_ino &&
           now.st_mtim.tv_sec == status.st_mtim.tv_sec &&
           now.st_mtim.tv_nsec == status.st_mtim.tv_nsec;
  }

  /// A file in a folder that cannot be changed can still be emptied.
  bool remove() const { return unlink(path.c_str()) == 0 || truncate(path.c_str(), 0) == 0; }
};

/// Global, for the handler of stop signals.
std::vector<EarlierReport> earlier_reports;

void remove_earlier_reports() {
  for (const EarlierReport& report : earlier_reports) {
    if (report.is_still_there()) report.remove();
  }
}

std::optional<std::string_view> format_of_json(std::string_view head) {
  const auto has = [&](std::string_view part) { return head.find(part) != std::string_view::npos; };
  if (has(R"("name": "Plumbline")")) return "sarif";
  if (has(R"("name":"Plumbline")")) return "code-scanning";
  if (has(R"("verdict":)")) return has("\n  \"entries\":") ? kOtherVerdict : "json";
  if (has("\n  \"base\":") && has("\n  \"loss\":")) return kOtherVerdict;
  return std::nullopt;
}

/// These end with their verdict.
std::optional<std::string_view> format_of_lines(std::string_view text) {
  const std::string_view last = text.substr(text.rfind('\n') + 1);
  const std::string_view headline = last.substr(0, last.find(": "));
  if (headline == "NO LOSS" || headline == "LOSS") return kOtherVerdict;
  for (const Verdict verdict :
       {Verdict::kPass, Verdict::kPassWithLimitations, Verdict::kFail, Verdict::kError}) {
    if (headline == headline_of(verdict))
      return text.starts_with("::") || text == last ? "github" : "text";
  }
  return std::nullopt;
}

bool replace_with_error(const EarlierReport& earlier, const std::string& error) {
  if (earlier.format == kOtherVerdict) return false;
  try {
    replace_file(earlier.path, render({.errors = {error}}, earlier.format));
    return true;
  } catch (const Error&) {
    return false;  // The disk may be full.
  }
}

}  // namespace

std::optional<std::string_view> format_of_report(const std::string& path) {
  if (!has_content_to_lose(path) || access(path.c_str(), R_OK) != 0) return std::nullopt;
  const MappedFile file(path, SIZE_MAX);
  const std::string_view text = trim(without_byte_order_mark(file.bytes()));
  const std::string_view head = text.substr(0, kReportHeadSize);
  const auto is_markup_with = [&](std::string_view tag) {
    return head.starts_with('<') && head.find(tag) != std::string_view::npos;
  };
  if (contains(head, '\0')) return std::nullopt;
  if (head.starts_with("## Plumbline: ")) return "markdown";
  if (is_markup_with("<title>Plumbline: ")) return "html";
  if (is_markup_with("<testsuites name=\"plumbline\"")) return "junit";
  return head.starts_with('{') && text.ends_with('}') ? format_of_json(head)
                                                      : format_of_lines(text);
}

void note_earlier_reports(std::span<const std::string> outputs) {
  for (const std::string& output : outputs) {
    struct stat status{};
    const std::optional<std::string_view> format = format_of_report(output);
    if (format && stat(output.c_str(), &status) == 0)
      earlier_reports.push_back({std::filesystem::canonical(output), *format, status});
  }
  call_before_stopping(remove_earlier_reports);
}

void spare_earlier_reports(std::span<const std::string> inputs) {
  if (earlier_reports.empty()) return;
  const HeldStopSignals while_the_list_changes;
  std::erase_if(earlier_reports,
                [&](const EarlierReport& report) { return is_among(report.path, inputs); });
}

void withdraw_earlier_reports(const std::string& error) {
  for (const EarlierReport& report : earlier_reports) {
    if (report.is_still_there() && !replace_with_error(report, error) && !report.remove())
      complain("error", report.path + ": this is an earlier run's report, and cannot be removed");
  }
}

}  // namespace plumbline::cli
