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
constexpr size_t kFilesOfFoldersShown = 30;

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

std::string folder_text(const ReportFolder& folder) {
  const std::string found = join(folder.builds, ", ", [](const auto& entry) {
    const auto& [cache, count] = entry;
    return counted(count, cache.empty() ? "build" : cache + " build");
  });
  return printable(fmt::format("{}: found {}; passed over {} with no GPU code", folder.path,
                               found.empty() ? "no build" : found,
                               counted(folder.other_files, "file"))) +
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

/// "7 findings, at a.py:3, a.py:9".
std::string places_of(const Problem& problem) {
  std::set<std::pair<std::string, uint32_t>> lines;
  for (const ReportFinding* finding : problem.findings) {
    const bool is_known = finding->is_exact || finding->chain.empty();
    const std::vector<ReportFrame>& chain = is_known ? finding->expected : finding->chain;
    if (chain.empty()) continue;
    const FramePattern& row = chain.front().fields;
    if (row.line) lines.emplace(base_name(row.file.value_or("")), *row.line);
  }
  std::vector<std::string> places;
  places.reserve(lines.size());
  for (const auto& [file, line] : lines)
    places.push_back(fmt::format("{}:{}", abbreviate(file, kSymbolLimit), line));
  return counted(problem.findings.size(), "finding") +
         (places.empty() ? "" : ", at " + some_of(places, ", "));
}

std::string gaps_text(const Report& report, const std::vector<const NotChecked*>& gaps) {
  const NotChecked& first = *gaps.front();
  std::string text = wrap(printable(first.reason), "  ");
  if (first.artifact)
    text += printable("  in " + name_of(report.artifacts[*first.artifact])) + '\n';
  std::set<std::string> others;
  for (const NotChecked* gap : gaps) {
    if (gap->what != first.what) others.insert(gap->what);
  }
  return others.empty()
             ? text
             : text +
                   wrap(printable("also: " + some_of({others.begin(), others.end()}, "; ")), "  ");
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
  const std::string folders = join(report.folders, "", folder_text);
  if (!folders.empty() && files.size() > kFilesOfFoldersShown) {
    return folders +
           fmt::format("{} checked; JSON and HTML list each\n", counted(files.size(), "file"));
  }
  return folders + join(files, "", file_text);
}

std::string finding_text(const Report& report, const ReportFinding& finding) {
  std::string text = printable(whereabouts_of(report, finding)) + '\n' + chains_text(finding);
  if (const std::optional<NearLimitation>& near = finding.near_limitation) {
    text += fmt::format("  the limitation {} would fit but for the version; try\n    {}\n",
                        printable(near->id), printable(near->command));
  }
  return text;
}

std::string headline_text(const Report& report, const ReportFinding& finding) {
  const Headline* headline = report.headline_of(finding);
  if (headline == nullptr || finding.limitation) return "";
  return printable(fmt::format("cause: {}. It first shows in the {}. {}", headline->title,
                               noun_of(headline->first_stage), headline->next_step)) +
         '\n';
}

std::string problem_text(const Report& report, const Problem& problem) {
  if (report.matrix && problem.cause != nullptr)
    return cause_text(report, *report.matrix, *problem.cause);
  if (!problem.gaps.empty()) return gaps_text(report, problem.gaps);
  const ReportFinding& first = *problem.findings.front();
  std::vector<std::string> others;
  std::set<std::string> seen;
  const auto add_other = [&](const std::string& one) {
    if (seen.insert(one).second) others.push_back(one);
  };
  for (const ReportFinding* finding : problem.findings) {
    if (finding->rule != first.rule) add_other(finding->rule);
  }
  for (const ReportFinding* finding : problem.findings) {
    if (report.artifacts[finding->artifact].build && finding->function) {
      // A cache's paths are long, and say little.
      if (finding->function != first.function) add_other("in " + short_name_of(*finding->function));
    } else if (finding->artifact != first.artifact) {
      add_other("in " + name_of(report.artifacts[finding->artifact]));
    } else if (finding->function != first.function) {
      add_other("in " + abbreviate(finding->function.value_or("the file"), kSymbolLimit));
    }
  }
  std::string text =
      problem.title.starts_with(first.message) ? "" : wrap(printable(first.message), "  ");
  text += finding_text(report, first);
  const auto exact = std::ranges::find_if(problem.findings, &ReportFinding::is_exact);
  if (first.expected.empty() && exact != problem.findings.end())
    text += wrap(printable((*exact)->message), "  ") + finding_text(report, **exact);
  if (!others.empty()) text += wrap(printable("also: " + some_of(others, ", ")), "  ");
  const Headline* headline = report.headline_of(first);
  if (headline == nullptr || problem.severity == Severity::kNote) return text;
  if (problem.findings.size() > 1) text += wrap(printable(places_of(problem)), "  ");
  return text +
         wrap(printable(fmt::format("It first shows in the {}. {}", noun_of(headline->first_stage),
                                    first.near_limitation ? "" : headline->next_step)),
              "  ");
}

std::vector<GapSummary> summarise_gaps(const Report& report) {
  std::map<std::string_view, std::vector<std::string>> by_id;
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const NotChecked& gap : report.not_checked) {
    if (seen.emplace(gap.id, gap.what).second)
      by_id[gap.id].push_back(gap.what + (gap.is_new() ? " (new)" : ""));
  }
  std::vector<GapSummary> summaries;
  summaries.reserve(by_id.size());
  for (auto& [id, items] : by_id) summaries.push_back({std::string(id), some_of(items, "; ")});
  return summaries;
}

std::string not_checked_text(const Report& report) {
  return join(summarise_gaps(report), "", [](const GapSummary& summary) {
    return printable(fmt::format("not checked [{}]: {}", summary.id, summary.items)) + '\n';
  });
}

}  // namespace plumbline
