#include "report/diagnosis.h"

#include <algorithm>
#include <cstdlib>
#include <optional>

namespace plumbline {
namespace {

using Frames = std::vector<FramePattern>;
using DiagnosisKind = Diagnosis::Kind;

Frames patterns_of(const std::vector<ReportFrame>& chain) {
  Frames frames;
  frames.reserve(chain.size());
  for (const ReportFrame& frame : chain) frames.push_back(frame.fields);
  return frames;
}

template <typename Value>
bool differ(const std::optional<Value>& left, const std::optional<Value>& right) {
  return left && right && left != right;
}

bool in_one_file(const FramePattern& left, const FramePattern& right) {
  return !left.file || !right.file ||
         share_trailing_components(normal_path(*left.file), normal_path(*right.file));
}

bool on_one_line(const FramePattern& left, const FramePattern& right) {
  return in_one_file(left, right) && !differ(left.line, right.line);
}

/// What `whole` has besides, if `part` is the rest of it in order.
std::optional<Frames> frames_besides(const Frames& part, const Frames& whole) {
  Frames rest;
  auto next = part.begin();
  for (const FramePattern& frame : whole) {
    if (next != part.end() && on_one_line(*next, frame)) {
      ++next;
    } else {
      rest.push_back(frame);
    }
  }
  return next == part.end() ? std::optional(rest) : std::nullopt;
}

/// If each frame that differs in the field does so by one amount.
Diagnosis shift_of(DiagnosisKind kind, std::optional<uint32_t> FramePattern::* field,
                   const Frames& actual, const Frames& right) {
  Diagnosis shift;
  for (size_t index = 0; index < actual.size(); ++index) {
    if (!differ(actual[index].*field, right[index].*field)) continue;
    const int64_t amount =
        int64_t{(actual[index].*field).value_or(0)} - (right[index].*field).value_or(0);
    if (shift.amount != 0 && shift.amount != amount) return {};
    shift.kind = kind;
    shift.amount = amount;
    shift.frames.push_back(right[index]);
  }
  return shift;
}

Diagnosis of_other_depth(const Frames& actual, const Frames& right) {
  const bool is_first_right = on_one_line(actual.front(), right.front());
  if (const std::optional<Frames> missing = frames_besides(actual, right)) {
    if (!on_one_line(actual.back(), right.back()))
      return {DiagnosisKind::kCallersLost, 0, {actual.back()}};
    if (!is_first_right) return {DiagnosisKind::kFlattened, 0, *missing};
    return {DiagnosisKind::kFramesMissing, 0, *missing};
  }
  if (!is_first_right) return {};
  if (const std::optional<Frames> added = frames_besides(right, actual))
    return {DiagnosisKind::kFramesAdded, 0, *added};
  return {DiagnosisKind::kOtherCallSite, 0, {right.front()}};
}

Diagnosis of_same_lines(const Frames& actual, const Frames& right) {
  for (const auto& [kind, field] :
       {std::pair(DiagnosisKind::kOtherName, &FramePattern::subprogram),
        std::pair(DiagnosisKind::kOtherLinkageName, &FramePattern::linkage_name)}) {
    Diagnosis names{kind};
    for (size_t index = 0; index < actual.size(); ++index) {
      if (differ(actual[index].*field, right[index].*field)) names.frames.push_back(right[index]);
    }
    if (!names.frames.empty()) return names;
  }
  Diagnosis shift =
      shift_of(DiagnosisKind::kDefinitionsShifted, &FramePattern::definition_line, actual, right);
  if (shift.amount != 0) return shift;
  return shift_of(DiagnosisKind::kColumnsShifted, &FramePattern::column, actual, right);
}

Diagnosis of_same_depth(const Frames& actual, const Frames& right) {
  const auto [wrong, truth] = std::ranges::mismatch(actual, right, on_one_line);
  if (wrong == actual.end()) return of_same_lines(actual, right);
  if (std::is_permutation(actual.begin(), actual.end(), right.begin(), on_one_line))
    return {DiagnosisKind::kReversed};
  if (!in_one_file(*wrong, *truth) && wrong->line == truth->line)
    return {DiagnosisKind::kOtherFile, 0, {*truth}, false, wrong->file.value_or("")};
  if (std::ranges::equal(actual, right, in_one_file)) {
    Diagnosis shift = shift_of(DiagnosisKind::kLinesShifted, &FramePattern::line, actual, right);
    if (wrong == actual.begin() || std::abs(shift.amount) == 1) return shift;
  }
  return wrong == actual.begin() ? Diagnosis()
                                 : Diagnosis{DiagnosisKind::kOtherCallSite, 0, {right.front()}};
}

}  // namespace

Diagnosis diagnose(const ReportFinding& finding) {
  Frames actual = patterns_of(finding.chain);
  Frames right = patterns_of(finding.expected);
  if (right.empty() || right.front().is_gap) return {};
  if (actual.empty())
    return finding.is_exact || finding.count > 0 ? Diagnosis{DiagnosisKind::kUnlocated, 0, {}, true}
                                                 : Diagnosis();
  // A bare row has no callers to compare.
  if (!actual.front().subprogram || std::ranges::any_of(right, &FramePattern::is_gap)) {
    actual.resize(1);
    right.resize(1);
  }
  Diagnosis diagnosis =
      actual.size() == right.size() ? of_same_depth(actual, right) : of_other_depth(actual, right);
  const uint32_t line = actual.front().line.value_or(2);
  if (line <= 1 && right.front().line > line + 1)
    diagnosis = {DiagnosisKind::kAtTopOfFile, line, {actual.front()}};
  diagnosis.is_guess = !finding.is_exact;
  return diagnosis;
}

}  // namespace plumbline
