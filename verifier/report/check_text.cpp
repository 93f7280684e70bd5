#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "report/names.h"
#include "report/text_parts.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr size_t kItemsShown = 6;

/// The first few, then how many are left.
std::string some_of(std::vector<std::string> items, std::string_view separator) {
  if (items.size() > kItemsShown) {
    const size_t left = items.size() - kItemsShown;
    items.resize(kItemsShown);
    items.push_back(fmt::format("and {} more", left));
  }
  return join(items, separator);
}

std::string file_text(const std::vector<const ReportArtifact*>& images) {
  std::map<std::vector<std::string>, std::vector<const ReportFunction*>> by_comparison;
  Share chains;
  for (const ReportArtifact* image : images) {
    for (const ReportFunction& function : image->functions) {
      by_comparison[function.compared_with].push_back(&function);
      chains.kept += function.coverage.chains.value_or(Share()).kept;
      chains.total += function.coverage.chains.value_or(Share()).total;
    }
  }
  std::string summary = join(by_comparison, ", ", [](const auto& entry) {
    const auto& [others, functions] = entry;
    return (functions.size() == 1 ? abbreviate(functions.front()->symbol, kSymbolLimit)
                                  : counted(functions.size(), "function")) +
           (others.empty() ? " alone" : " against " + join(others, " and "));
  });
  if (summary.empty()) summary = "no function";
  if (chains.total > 0) summary += fmt::format("; {} of {} chains kept", chains.kept, chains.total);
  const ReportArtifact& first = *images.front();
  return printable(fmt::format(
             "{} ({}): {}", first.path,
             first.member.empty() ? kind_of(first) : counted(images.size(), "image"), summary)) +
         '\n';
}

std::string whereabouts_of(const Report& report, const ReportFinding& finding) {
  const ReportArtifact& artifact = report.artifacts[finding.artifact];
  std::string place =
      "  in " + (finding.function ? abbreviate(*finding.function, kSymbolLimit) + " of " : "") +
      name_of(artifact);
  if (!finding.function && finding.count > 1)
    place += " and " + counted(finding.count - 1, "other image");
  if (finding.offset)
    place +=
        fmt::format(", {} from +{:#x}", counted(finding.count, "instruction"), *finding.offset);
  if (finding.artifact_line)
    place += fmt::format(", {} from line {}", counted(finding.count, "instruction"),
                         *finding.artifact_line);
  if (finding.manifest_entry)
    place += fmt::format(", {} of {}", *finding.manifest_entry, report.manifest.value_or(""));
  const bool has_stages = std::ranges::any_of(
      report.artifacts, [&](const ReportArtifact& other) { return other.stage != artifact.stage; });
  if (has_stages) place += fmt::format("; first in the {}", noun_of(finding.first_stage));
  return place;
}

}  // namespace

std::string files_text(const Report& report) {
  // A container's images share one line.
  std::vector<std::vector<const ReportArtifact*>> files;
  std::map<std::string_view, size_t> containers;
  for (const ReportArtifact& artifact : report.artifacts) {
    const size_t index = artifact.member.empty()
                             ? files.size()
                             : containers.try_emplace(artifact.path, files.size()).first->second;
    if (index == files.size()) files.emplace_back();
    files[index].push_back(&artifact);
  }
  return join(files, "", file_text);
}

std::string finding_text(const Report& report, const ReportFinding& finding) {
  return printable(whereabouts_of(report, finding)) + '\n' + chains_text(finding);
}

std::string problem_text(const Report& report, const Problem& problem) {
  if (report.matrix && problem.cause != nullptr)
    return cause_text(report, *report.matrix, *problem.cause);
  const ReportFinding& first = *problem.findings.front();
  std::vector<std::string> others;
  for (const ReportFinding* finding : problem.findings) {
    if (finding->rule != first.rule) add_once(others, finding->rule);
  }
  for (const ReportFinding* finding : problem.findings) {
    if (finding->artifact != first.artifact) {
      add_once(others, "in " + name_of(report.artifacts[finding->artifact]));
    } else if (finding->function != first.function) {
      add_once(others, "in " + abbreviate(finding->function.value_or("the file"), kSymbolLimit));
    }
  }
  return finding_text(report, first) +
         (others.empty() ? "" : wrap(printable("also: " + some_of(others, ", ")), "  "));
}

std::string not_checked_text(const Report& report) {
  std::vector<std::string> gaps;
  std::set<std::string_view> seen;
  for (const NotChecked& gap : report.not_checked) {
    if (seen.insert(gap.what).second) gaps.push_back(gap.what);
  }
  return gaps.empty() ? "" : wrap(printable("not checked: " + some_of(gaps, "; ")), "");
}

}  // namespace plumbline
