#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

/// A run that ends in exit 2 must not leave an earlier run's verdict where its own was to go.
namespace plumbline::cli {

/// What `diff` and `triage --audit` write: a verdict, in no format that can hold just an error.
inline constexpr std::string_view kOtherVerdict = "other";

/// By its content: one of `kFormats`, or `kOtherVerdict`. Nothing if the file is no report.
std::optional<std::string_view> format_of_report(const std::string& path);

/// Remembers the reports that are at `outputs` now. A stop signal removes them from then on. For
/// use before any thread starts.
void note_earlier_reports(std::span<const std::string> outputs);

/// Forgets an earlier report that is one of the run's `inputs`, such as its baseline.
void spare_earlier_reports(std::span<const std::string> inputs);

/// Each of them that is still there becomes a report of `error`, or else is removed.
void withdraw_earlier_reports(const std::string& error);

}  // namespace plumbline::cli
