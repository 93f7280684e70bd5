#include "gate/causes.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "gate/headline.h"
#include "rules/rule.h"

namespace plumbline {
namespace {

std::string row_of(const ReportFinding& finding) {
  if (finding.chain.empty()) return "";
  const FramePattern& row = finding.chain.front().fields;
  return fmt::format("{}:{}", row.file.value_or(""), row.line.value_or(0));
}

std::string placed_row_of(const ReportFinding& finding) {
  return fmt::format("{} {}", finding.artifact, row_of(finding));
}

/// The sureness of a diagnosis that is no guess. One by an exact chain has more.
constexpr int kSure = 2;

class CauseJoiner {
 public:
  CauseJoiner(Report& report, std::span<const Clue> clues) : report_(report), clues_(clues) {}

  void join() {
    std::map<size_t, Bug> causes;
    for (size_t index = 0; index < report_.findings.size(); ++index)
      add(causes[report_.findings[index].cause], index);
    follow_surer_causes(causes);
    for (const auto& [number, cause] : causes) note_shift(cause);
    std::map<std::string, size_t> numbers;
    std::vector<Bug> bugs;
    for (auto& [number, cause] : causes) {
      reconsider(cause);
      const auto [known, is_new] = numbers.try_emplace(key_of(cause, number), bugs.size());
      if (is_new) bugs.push_back({cause.kind, cause.amount, cause.first_stage});
      Bug& bug = bugs[known->second];
      bug.first_stage = std::min(bug.first_stage, cause.first_stage);
      bug.findings.insert(bug.findings.end(), cause.findings.begin(), cause.findings.end());
    }
    for (size_t number = 0; number < bugs.size(); ++number) {
      std::ranges::sort(bugs[number].findings);
      for (const size_t index : bugs[number].findings) report_.findings[index].cause = number;
      report_.headlines.emplace(number, headline_for(bugs[number], report_, clues_));
    }
  }

 private:
  /// The surest diagnosis stands for the cause.
  void add(Bug& cause, size_t index) {
    const ReportFinding& finding = report_.findings[index];
    const Diagnosis& diagnosis = clues_[index].diagnosis;
    const Stage stage =
        std::min(finding.first_stage, finding.introduced_in.value_or(finding.first_stage));
    cause.first_stage = cause.findings.empty() ? stage : std::min(cause.first_stage, stage);
    cause.findings.push_back(index);
    const int sureness = diagnosis.kind == Diagnosis::Kind::kUnknown
                             ? 0
                             : (diagnosis.is_guess ? 1 : kSure) + (finding.is_exact ? 1 : 0);
    int& best = sureness_[finding.cause];
    // Findings that hang under a file which should not be there say nothing of their own.
    if (cause.findings.size() == 1) {
      const Harm harm = rule_named(finding.rule).harm;
      if (harm == Harm::kAllLinesFalse || harm == Harm::kFalseFile) best = INT32_MAX;
    }
    if (sureness <= best) return;
    best = sureness;
    cause.kind = diagnosis.kind;
    cause.amount = diagnosis.amount;
  }

  const ReportFinding& first_of(const Bug& cause) const {
    return report_.findings[cause.findings.front()];
  }

  /// A false row that a sure diagnosis explains needs no other.
  void follow_surer_causes(std::map<size_t, Bug>& causes) {
    std::map<std::string, const Bug*> by_row;
    for (const auto& [number, cause] : causes) {
      if (cause.kind == Diagnosis::Kind::kUnknown || sureness_[number] < kSure ||
          first_of(cause).severity == Severity::kNote)
        continue;
      for (const size_t index : cause.findings)
        by_row.emplace(placed_row_of(report_.findings[index]), &cause);
    }
    for (auto& [number, cause] : causes) {
      const auto surer = by_row.find(placed_row_of(first_of(cause)));
      if (sureness_[number] >= kSure || first_of(cause).chain.empty() || surer == by_row.end())
        continue;
      cause.kind = surer->second->kind;
      cause.amount = surer->second->amount;
    }
  }

  /// A note is a cause of its own, unless errors show that all definitions have moved as it has.
  bool has_error_alike(const Bug& cause) const {
    return rule_named(first_of(cause).rule).harm == Harm::kOtherDefinitionLine &&
           wrong_shifts_.contains(cause.amount);
  }

  void note_shift(const Bug& cause) {
    if (first_of(cause).severity == Severity::kNote) return;
    if (cause.kind == Diagnosis::Kind::kDefinitionsShifted) wrong_shifts_.insert(cause.amount);
    if (cause.kind != Diagnosis::Kind::kLinesShifted || first_of(cause).limitation) return;
    ++causes_by_shift_[{cause.first_stage, cause.amount}];
    shifts_by_row_[{cause.first_stage, row_of(first_of(cause))}].insert(cause.amount);
  }

  void reconsider(Bug& cause) {
    using enum Diagnosis::Kind;
    const size_t alike = causes_by_shift_[{cause.first_stage, cause.amount}];
    if (cause.kind == kDefinitionsShifted && alike > 0) {
      cause.kind = kLinesShifted;
    } else if (cause.kind == kLinesShifted &&
               shifts_by_row_[{cause.first_stage, row_of(first_of(cause))}].size() > alike) {
      cause.kind = kOnOneLine;
      cause.amount = 0;
    }
  }

  std::string key_of(const Bug& cause, size_t number) const {
    using enum Diagnosis::Kind;
    const ReportFinding& first = first_of(cause);
    if (first.limitation || (first.severity == Severity::kNote && !has_error_alike(cause)))
      return std::to_string(number);
    if (first.near_limitation) return "near " + first.near_limitation->id;
    if (is_from_run(first.rule)) return std::to_string(number);
    std::string shape = fmt::format("{} {}", static_cast<int>(cause.kind), cause.amount);
    if (cause.kind == kOnOneLine) shape += row_of(first);
    if (cause.kind == kUnknown) {
      shape = rule_named(first.rule).family;
      if (shape.empty() && first.chain.empty()) return std::to_string(number);
      if (shape.empty()) shape = row_of(first);
    }
    return fmt::format("{} {} {}", to_string(cause.first_stage), first.accepted.has_value(), shape);
  }

  Report& report_;
  std::span<const Clue> clues_;
  std::map<size_t, int> sureness_;
  std::set<int64_t> wrong_shifts_;
  std::map<std::pair<Stage, int64_t>, size_t> causes_by_shift_;
  std::map<std::pair<Stage, std::string>, std::set<int64_t>> shifts_by_row_;
};

}  // namespace

void write_headlines(Report& report, std::span<const Clue> clues) {
  CauseJoiner(report, clues).join();
}

}  // namespace plumbline
