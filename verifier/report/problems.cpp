#include "report/problems.h"

#include <algorithm>
#include <map>
#include <tuple>

#include <fmt/core.h>

#include "report/names.h"
#include "report/text_parts.h"
#include "support/text.h"

namespace plumbline {

std::string Problem::label() const {
  return fmt::format("{}{}", is_new ? "new " : "", to_string(severity));
}

std::vector<Problem> problems_of(const Report& report) {
  std::map<size_t, Problem> by_cause;
  for (const ReportFinding& finding : report.findings) {
    if (finding.counts()) by_cause[finding.cause].findings.push_back(&finding);
  }
  for (auto& [number, problem] : by_cause) {
    std::ranges::stable_sort(problem.findings, std::greater(), [](const ReportFinding* finding) {
      return std::tuple(finding->fails, finding->severity, finding->is_new());
    });
    const ReportFinding& first = *problem.findings.front();
    problem.id = first.rule;
    problem.severity = first.severity;
    problem.title = first.message;
    problem.fails = first.fails;
    problem.is_new = std::ranges::any_of(problem.findings, &ReportFinding::is_new);
  }
  for (size_t number = 0; report.matrix && number < report.causes.size(); ++number) {
    const Cause& cause = report.causes[number];
    if (cause.limitation) continue;
    Problem& problem = by_cause[number];
    problem.id = cause.id;
    problem.severity = cause.severity;
    problem.title = title_of(report, *report.matrix, cause);
    problem.cause = &cause;
    if (cause.is_unexplained_refusal()) problem.fails = true;
  }
  std::vector<Problem> problems;
  problems.reserve(by_cause.size());
  for (auto& [number, problem] : by_cause) problems.push_back(std::move(problem));
  std::ranges::stable_sort(problems, std::greater(), [](const Problem& problem) {
    return std::tuple(problem.is_new && problem.severity != Severity::kNote, problem.fails,
                      problem.severity);
  });
  return problems;
}

std::string verdict_line(const Report& report, const std::vector<Problem>& problems) {
  std::map<Severity, size_t, std::greater<>> counts;
  for (const Problem& problem : problems) ++counts[problem.severity];
  return fmt::format("{}{}{}", headline_of(report.verdict), counts.empty() ? "" : ": ",
                     join(counts, ", ", [](const auto& entry) {
                       return counted(entry.second, to_string(entry.first));
                     }));
}

}  // namespace plumbline
