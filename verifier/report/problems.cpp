#include "report/problems.h"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include "report/names.h"
#include "report/text_parts.h"
#include "support/text.h"

namespace plumbline {
namespace {

void add_problems_of_gaps(const Report& report, std::vector<Problem>& problems) {
  std::map<std::string_view, Problem> by_id;
  for (const NotChecked& gap : report.not_checked) {
    if (gap.fails || gap.severity != Severity::kNote) by_id[gap.id].gaps.push_back(&gap);
  }
  for (auto& [id, problem] : by_id) {
    std::ranges::stable_sort(problem.gaps, std::greater(), [](const NotChecked* gap) {
      return std::tuple(gap->fails, gap->is_new());
    });
    const NotChecked& first = *problem.gaps.front();
    problem.id = id;
    problem.severity =
        first.fails && first.severity == Severity::kNote ? Severity::kError : first.severity;
    problem.title = "not checked: " + first.what;
    problem.fails = first.fails;
    problem.is_new = std::ranges::any_of(problem.gaps, &NotChecked::is_new);
    problems.push_back(std::move(problem));
  }
}

/// A function counts once for each artifact that has it.
std::string extent_of(const Report& report) {
  size_t functions = 0;
  size_t compared = 0;
  bool has_trace = false;
  for (const ReportArtifact& artifact : report.artifacts) {
    functions += artifact.functions.size();
    compared += std::ranges::count_if(artifact.functions, [](const ReportFunction& function) {
      return !function.compared_with.empty();
    });
    for (const ReportFunction& function : artifact.functions)
      has_trace = has_trace || contains(function.compared_with, "trace");
  }
  std::map<std::string_view, bool> gaps;
  for (const NotChecked& gap : report.not_checked) gaps[gap.what] |= gap.can_be_closed;
  const auto closable = std::ranges::count_if(gaps, [](const auto& gap) { return gap.second; });
  return fmt::format("checked {}, {} against {}; {}{}", counted(functions, "function"), compared,
                     has_trace ? "a trace" : "an earlier stage or a manifest",
                     counted(gaps.size(), "gap"),
                     closable > 0 ? fmt::format(", {} of them yours to close", closable) : "");
}

}  // namespace

std::string Problem::label() const {
  return fmt::format("{}{}", is_new ? "new " : "", to_string(severity));
}

std::vector<Problem> problems_of(const Report& report) {
  std::map<size_t, Problem> by_cause;
  for (const ReportFinding& finding : report.findings) {
    if (finding.counts() || finding.is_new()) by_cause[finding.cause].findings.push_back(&finding);
  }
  for (auto& [number, problem] : by_cause) {
    std::ranges::stable_sort(problem.findings, std::greater(), [](const ReportFinding* finding) {
      return std::tuple(finding->fails, finding->severity, finding->is_new());
    });
    const ReportFinding& first = *problem.findings.front();
    problem.id = first.limitation.value_or(first.rule);
    problem.severity = first.limitation ? Severity::kWarning : first.severity;
    const Headline* headline = report.headline_of(first);
    problem.title = headline != nullptr ? headline->title : first.message;
    problem.fails = first.fails;
    problem.is_new = std::ranges::any_of(problem.findings, &ReportFinding::is_new);
  }
  for (size_t number = 0; report.matrix && number < report.causes.size(); ++number) {
    const Cause& cause = report.causes[number];
    if (cause.limitation &&
        !(report.matrix->upgrade && contains(report.matrix->upgrade->newly_broken, cause.id)))
      continue;
    Problem& problem = by_cause[number];
    problem.id = cause.id;
    problem.severity = cause.severity;
    problem.title = title_of(report, *report.matrix, cause);
    problem.cause = &cause;
    const std::optional<Upgrade>& upgrade = report.matrix->upgrade;
    if (cause.rules.front() == kRefusal)
      problem.fails = !upgrade || contains(upgrade->newly_broken, cause.id);
  }
  std::vector<Problem> problems;
  problems.reserve(by_cause.size());
  for (auto& [number, problem] : by_cause) problems.push_back(std::move(problem));
  add_problems_of_gaps(report, problems);
  std::ranges::stable_sort(problems, std::greater(), [](const Problem& problem) {
    return std::tuple(problem.is_new && problem.severity != Severity::kNote, problem.fails,
                      problem.severity);
  });
  return problems;
}

std::string verdict_line(const Report& report, const std::vector<Problem>& problems) {
  if (report.matrix && report.matrix->upgrade) {
    const Upgrade& upgrade = *report.matrix->upgrade;
    return fmt::format("{}: {} fixed, {} newly broken, {} unchanged", headline_of(report.verdict),
                       counted(upgrade.fixed.size(), "cause"), upgrade.newly_broken.size(),
                       upgrade.unchanged.size());
  }
  std::map<Severity, size_t, std::greater<>> counts;
  for (const Problem& problem : problems) ++counts[problem.severity];
  std::vector<std::string> parts;
  if (!counts.empty()) {
    parts.push_back(join(counts, ", ", [](const auto& entry) {
      return counted(entry.second, to_string(entry.first));
    }));
  }
  if (report.verdict < Verdict::kFail) parts.push_back(extent_of(report));
  return fmt::format("{}{}{}", headline_of(report.verdict), parts.empty() ? "" : ": ",
                     join(parts, "; "));
}

}  // namespace plumbline
