#include "report/report.h"

#include <algorithm>
#include <array>

#include "support/text.h"

namespace plumbline {

std::string_view to_string(Verdict verdict) {
  constexpr std::array<std::string_view, 4> kNames = {"pass", "pass-with-limitations", "fail",
                                                      "error"};
  return kNames.at(static_cast<size_t>(verdict));
}

std::string_view to_string(CellState state) {
  constexpr std::array<std::string_view, 5> kNames = {"pass", "pass-with-limitations", "fail",
                                                      "refused", "not-run"};
  return kNames.at(static_cast<size_t>(state));
}

std::string_view to_string(Novelty novelty) {
  return novelty == Novelty::kNew ? "new" : "unchanged";
}

ReportLimitation report_form_of(const Limitation& limitation) {
  return {limitation.id, limitation.title, limitation.component, limitation.cause,
          limitation.remedy};
}

const Headline* Report::headline_of(const ReportFinding& finding) const {
  const auto found = headlines.find(finding.cause);
  return found != headlines.end() ? &found->second : nullptr;
}

void append(Report& whole, const Report& part) {
  const size_t first_artifact = whole.artifacts.size();
  // No number of a build is as high as the count of artifacts, so these stay apart.
  for (const ReportArtifact& artifact : part.artifacts) {
    std::optional<size_t>& build = whole.artifacts.emplace_back(artifact).build;
    if (build) *build += first_artifact;
  }
  whole.folders.insert(whole.folders.end(), part.folders.begin(), part.folders.end());
  for (const ReportFinding& finding : part.findings) {
    ReportFinding& added = whole.findings.emplace_back(finding);
    added.artifact += first_artifact;
    for (size_t& image : added.other_images) image += first_artifact;
  }
  for (const NotChecked& gap : part.not_checked) {
    if (gap.artifact) whole.not_checked.emplace_back(gap).artifact = *gap.artifact + first_artifact;
    if (!gap.artifact) add_once(whole.not_checked, gap);
  }
  for (const ReportLimitation& limitation : part.limitations) {
    if (std::ranges::find(whole.limitations, limitation.id, &ReportLimitation::id) ==
        whole.limitations.end())
      whole.limitations.push_back(limitation);
  }
  whole.sources.insert(part.sources.begin(), part.sources.end());
}

void count_waivers(Report& report) {
  for (ReportLimitation& limitation : report.limitations) {
    limitation.waived =
        std::ranges::count(report.findings, limitation.id, &ReportFinding::limitation);
  }
}

void decide(Report& report, FailOn fail_on) {
  const Severity failing = fail_on.warning ? Severity::kWarning : Severity::kError;
  if (report.comparison) report.comparison->excuses_old = fail_on.only_new;
  const auto is_excused = [&](std::optional<Novelty> novelty) {
    return fail_on.only_new && novelty == Novelty::kUnchanged;
  };
  for (ReportFinding& finding : report.findings) {
    // A limitation is shown as a warning, so one that is new fails as a new warning does.
    finding.fails = finding.counts() ? finding.severity >= failing && !is_excused(finding.novelty)
                                     : fail_on.only_new && fail_on.warning && finding.is_new();
  }
  for (NotChecked& gap : report.not_checked) {
    gap.fails = (gap.severity >= failing || (fail_on.unchecked && gap.can_be_closed)) &&
                !is_excused(gap.novelty);
  }
  const bool fails = std::ranges::any_of(report.findings, &ReportFinding::fails) ||
                     std::ranges::any_of(report.causes, &Cause::is_unexplained_refusal);
  if (!fails) {
    std::ranges::move(report.errors_behind_findings, std::back_inserter(report.errors));
    report.errors_behind_findings.clear();
  }
  if (!report.errors.empty()) {
    report.verdict = Verdict::kError;
  } else if (fails || std::ranges::any_of(report.not_checked, &NotChecked::fails)) {
    report.verdict = Verdict::kFail;
  } else {
    report.verdict = report.limitations.empty() ? Verdict::kPass : Verdict::kPassWithLimitations;
  }
}

int exit_code_of(Verdict verdict) {
  if (verdict == Verdict::kError) return 2;
  return verdict == Verdict::kFail ? 1 : 0;
}

}  // namespace plumbline
