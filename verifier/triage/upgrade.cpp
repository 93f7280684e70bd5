#include "triage/upgrade.h"

#include <algorithm>

#include "report/fault_changes.h"
#include "support/text.h"
#include "triage/causes.h"

namespace plumbline::triage {
namespace {

class UpgradeJudge {
 public:
  UpgradeJudge(Report& report, const Matrix& matrix, Upgrade& upgrade)
      : report_(report),
        matrix_(matrix),
        upgrade_(upgrade),
        by_artifact_(report.artifacts.size()) {}

  void judge() {
    for (ReportFinding& finding : report_.findings) {
      finding.fails = false;
      by_artifact_[finding.artifact].push_back(&finding);
      if (!report_.artifacts[finding.artifact].assembled)
        add_once(upgrade_.unchanged, report_.causes[finding.cause].id);
    }
    bool has_gap = false;
    for (size_t first = 0; first < matrix_.cells.size(); first += matrix_.toolchains.size())
      has_gap =
          !compare(matrix_.cells[first + upgrade_.from], matrix_.cells[first + upgrade_.to]) ||
          has_gap;
    if (!has_gap)
      std::erase_if(report_.errors,
                    [](const std::string& error) { return error.starts_with(kGapsStart); });
    if (!report_.errors.empty()) return;
    const bool fails = !upgrade_.newly_broken.empty() ||
                       std::ranges::any_of(report_.not_checked, &NotChecked::fails);
    const Verdict pass =
        report_.limitations.empty() ? Verdict::kPass : Verdict::kPassWithLimitations;
    report_.verdict = fails ? Verdict::kFail : pass;
  }

 private:
  static std::string refusal_in(const Cell& cell) {
    return cell.limitation.value_or(cell.symptom.empty() ? std::string(kRefusal) : cell.symptom);
  }

  void list(const FindingList& findings, std::vector<std::string>& causes,
            std::optional<Novelty> novelty) {
    for (const ReportFinding* one : findings) {
      ReportFinding& finding = report_.findings[one - report_.findings.data()];
      add_once(causes, report_.causes[finding.cause].id);
      finding.novelty = novelty;
      finding.fails = finding.is_new();
    }
  }

  /// False if the row tells nothing.
  bool compare(const Cell& from, const Cell& to) {
    if (from.state == CellState::kNotRun || to.state == CellState::kNotRun) return false;
    if (from.artifact && to.artifact) {
      const FaultChanges changes =
          compare_faults(by_artifact_[*from.artifact], by_artifact_[*to.artifact]);
      list(changes.fixed, upgrade_.fixed, std::nullopt);
      list(changes.unchanged, upgrade_.unchanged, Novelty::kUnchanged);
      list(changes.newly_broken, upgrade_.newly_broken, Novelty::kNew);
    } else if (to.artifact) {
      add_once(upgrade_.fixed, refusal_in(from));
      list(by_artifact_[*to.artifact], upgrade_.unchanged, Novelty::kUnchanged);
    } else {
      add_once(from.artifact ? upgrade_.newly_broken : upgrade_.unchanged, refusal_in(to));
    }
    return from.artifact || to.artifact || matrix_.rows[to.row].is_probe;
  }

  Report& report_;
  const Matrix& matrix_;
  Upgrade& upgrade_;
  std::vector<FindingList> by_artifact_;
};

}  // namespace

void judge_upgrade(Report& report) {
  if (report.matrix && report.matrix->upgrade)
    UpgradeJudge(report, *report.matrix, *report.matrix->upgrade).judge();
}

}  // namespace plumbline::triage
