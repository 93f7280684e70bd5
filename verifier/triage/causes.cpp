#include "triage/causes.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "support/error.h"
#include "support/text.h"

namespace plumbline::triage {
namespace {

class Grouper {
 public:
  Grouper(Report& report, Matrix& matrix, std::span<const Outcome> outcomes)
      : report_(report), matrix_(matrix), outcomes_(outcomes) {}

  void group() {
    for (size_t index = 0; index < report_.findings.size(); ++index) {
      Cause& cause = add_finding(index, "input " + report_.findings[index].shape.symptom);
      if (!cause.example_finding) cause.example_finding = index;
      cause.blame = {
          {std::string(kFrontend)}, false, {"the input has it before any assembler runs"}};
    }
    for (const Outcome& outcome : outcomes_) add_cell(outcome);
    for (Cause& cause : report_.causes) {
      if (cause.cells.empty()) continue;
      choose_example(cause);
      find_versions(cause);
    }
    put_new_errors_first();
  }

 private:
  Cause& cause_for(const std::string& key, std::string id) {
    const auto [known, is_new] = indices_.try_emplace(key, report_.causes.size());
    if (is_new) report_.causes.push_back({std::move(id)});
    return report_.causes[known->second];
  }

  Cause& add_finding(size_t index, const std::string& key) {
    ReportFinding& finding = report_.findings[index];
    Cause& cause = cause_for(key, cause_id_of(finding));
    finding.cause = indices_[key];
    if (cause.symptom.empty()) cause.symptom = finding.shape.symptom;
    cause.limitation = finding.limitation;
    cause.severity = std::max(cause.severity, finding.severity);
    add_once(cause.rules, finding.rule);
    return cause;
  }

  void add_cell(const Outcome& outcome) {
    const size_t place = matrix_.cells.size();
    Cell& cell = matrix_.cells.emplace_back(outcome.cell);
    cell.artifact = outcome.has_run() ? std::optional(report_.artifacts.size()) : std::nullopt;
    first_findings_.push_back(report_.findings.size());
    append(report_, outcome.report);
    const auto mark = [&](Cause& cause) {
      if (cause.cells.empty() || cause.cells.back() != place) cause.cells.push_back(place);
    };
    for (size_t index = first_findings_.back(); index < report_.findings.size(); ++index) {
      mark(add_finding(index, cause_id_of(report_.findings[index])));
    }
    if (cell.symptom.empty()) return;
    const std::string id = cell.limitation.value_or(cell.symptom);
    Cause& cause = cause_for(id, id);
    cause.symptom = cell.symptom;
    cause.limitation = cell.limitation;
    cause.rules = {std::string(kRefusal)};
    cause.severity = Severity::kError;
    mark(cause);
  }

  std::span<const Outcome> row_of(size_t cell) const {
    return outcomes_.subspan(cell - matrix_.cells[cell].toolchain, matrix_.toolchains.size());
  }

  /// The first of those whose rows tell most. To seek out a row where some toolchain is free of it
  /// would find the rare kernels that escape it by chance.
  void choose_example(Cause& cause) {
    const auto blind_cells = [&](size_t cell) {
      const std::string symptom = symptom_in(cell, cause);
      return std::ranges::count_if(
          row_of(cell), [&](const Outcome& other) { return !other.could_show(symptom); });
    };
    const size_t cell = std::ranges::min(cause.cells, {}, blind_cells);
    cause.example_cell = cell;
    cause.symptom = symptom_in(cell, cause);
    if (const std::optional<size_t> finding = finding_in(cell, cause)) {
      cause.example_finding = first_findings_[cell] + *finding;
      std::ranges::stable_partition(cause.rules, [&](const std::string& rule) {
        return rule == outcomes_[cell].report.findings[*finding].rule;
      });
    }
  }

  std::optional<size_t> finding_in(size_t cell, const Cause& cause) const {
    const std::vector<ReportFinding>& findings = outcomes_[cell].report.findings;
    const auto found = std::ranges::find(findings, cause.id, cause_id_of);
    return found != findings.end() ? std::optional<size_t>(found - findings.begin()) : std::nullopt;
  }

  std::string symptom_in(size_t cell, const Cause& cause) const {
    const std::optional<size_t> finding = finding_in(cell, cause);
    return finding ? outcomes_[cell].report.findings[*finding].shape.symptom
                   : matrix_.cells[cell].symptom;
  }

  /// A toolchain that could not run, or that hides it, is neither good nor bad.
  void find_versions(Cause& cause) const {
    std::set<size_t> bad;
    std::set<size_t> good;
    for (const size_t cell : cause.cells) {
      bad.insert(matrix_.cells[cell].toolchain);
      for (const Outcome& other : row_of(cell)) {
        if (is_free_of(other, cause)) good.insert(other.cell.toolchain);
      }
    }
    cause.first_bad = *bad.begin();
    if (const auto next = good.lower_bound(*bad.begin()); next != good.begin())
      cause.last_good = *std::prev(next);
    if (const auto next = good.upper_bound(*bad.rbegin()); next != good.end())
      cause.first_fixed = *next;
  }

  void put_new_errors_first() {
    std::vector<std::pair<Cause, size_t>> numbered;
    numbered.reserve(report_.causes.size());
    for (Cause& cause : report_.causes) numbered.emplace_back(std::move(cause), numbered.size());
    std::ranges::stable_sort(numbered, {}, [&](const auto& one) {
      const Cause& cause = one.first;
      const Severity first = cause.example_finding
                                 ? report_.findings[*cause.example_finding].severity
                                 : cause.severity;
      return std::tuple(cause.limitation.has_value(), cause.severity != Severity::kError,
                        first != Severity::kError);
    });
    std::vector<size_t> new_numbers(numbered.size());
    for (size_t index = 0; index < numbered.size(); ++index) {
      new_numbers[numbered[index].second] = index;
      report_.causes[index] = std::move(numbered[index].first);
    }
    for (ReportFinding& finding : report_.findings) finding.cause = new_numbers[finding.cause];
  }

  Report& report_;
  Matrix& matrix_;
  std::span<const Outcome> outcomes_;
  std::map<std::string, size_t> indices_;
  /// By cell, where its findings start in the report.
  std::vector<size_t> first_findings_;
};

void account_for_gaps(Report& report, const Matrix& matrix) {
  const bool input_is_at_fault = std::ranges::any_of(report.causes, [](const Cause& cause) {
    return cause.cells.empty() && cause.severity == Severity::kError;
  });
  std::vector<const Cell*> gaps;
  std::vector<const Cell*> behind_findings;
  for (const Cell& cell : matrix.cells) {
    if (matrix.is_gap(cell)) {
      gaps.push_back(&cell);
    } else if (cell.state == CellState::kRefused && cell.symptom.empty()) {
      (input_is_at_fault ? behind_findings : gaps).push_back(&cell);
    }
  }
  const auto tell = [&](const std::vector<const Cell*>& cells, std::vector<std::string>& errors) {
    if (cells.empty()) return;
    const Cell& first = *cells.front();
    errors.push_back(fmt::format("{}{} of {} did not, such as {} on {}: {}", kGapsStart,
                                 cells.size(), matrix.cells.size(), matrix.rows[first.row].input,
                                 matrix.toolchains[first.toolchain].name, first.reason));
  };
  tell(gaps, report.errors);
  tell(behind_findings, report.errors_behind_findings);
}

}  // namespace

bool is_free_of(const Outcome& outcome, const Cause& cause) {
  return outcome.could_show(cause.symptom) && !outcome.shows(cause.symptom) &&
         std::ranges::find(outcome.report.findings, cause.id, cause_id_of) ==
             outcome.report.findings.end();
}

Report compose(Report inputs, Matrix matrix, std::span<const Outcome> outcomes) {
  Report report = std::move(inputs);
  matrix.cells.clear();
  Grouper(report, matrix, outcomes).group();
  std::erase_if(report.limitations, [&](const ReportLimitation& limitation) {
    return std::ranges::count(report.causes, limitation.id, &Cause::limitation) == 0;
  });
  std::ranges::sort(report.limitations, {}, &ReportLimitation::id);
  count_waivers(report);
  account_for_gaps(report, matrix);
  decide(report, {matrix.fails_on_warning});
  report.matrix = std::move(matrix);
  return report;
}

}  // namespace plumbline::triage
