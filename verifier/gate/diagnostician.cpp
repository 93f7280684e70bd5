#include "gate/diagnostician.h"

#include <algorithm>
#include <cstdlib>

#include "model/compare.h"

namespace plumbline {
namespace {

constexpr int64_t kLargestGuessedShift = 3;

/// 0 if the source has no such function.
int64_t shift_of_definition(const Subprogram* subprogram, const SourceFile& file) {
  if (subprogram == nullptr || subprogram->file == nullptr) return 0;
  std::optional<int64_t> least;
  for (const SourceFunction* function :
       file.functions_named(plain_function_name(subprogram->name))) {
    const int64_t line = subprogram->line;
    const int64_t shift = line - std::clamp<int64_t>(line, function->keyword,
                                                     std::max(function->keyword, function->mark));
    if (!least || std::abs(shift) < std::abs(*least)) least = shift;
  }
  return least.value_or(0);
}

bool is_code_of_a_function(int64_t line, const SourceFile& file) {
  const auto number = static_cast<uint32_t>(std::max<int64_t>(line, 0));
  return file.has_code(number) &&
         std::ranges::any_of(file.functions_holding(number),
                             [&](const SourceFunction* one) { return number >= one->keyword; });
}

/// The diagnosis of a rule that needs no other chain to tell.
Diagnosis by_rule(const Finding& finding) {
  using enum Diagnosis::Kind;
  const Harm harm = finding.rule->harm;
  if (harm == Harm::kUnlocated) return {kUnlocated};
  if (harm == Harm::kOtherName) return {kOtherName};
  if (harm == Harm::kAllCallersLost) return {kCallersLost};
  if (harm == Harm::kOtherLinkageName) return {kOtherLinkageName};
  if (harm != Harm::kForeignChain || !finding.actual) return {};
  if (finding.actual->frame.subprogram == finding.function->debug.subprogram) return {kReversed};
  return {kCallersLost, 0, {fields_of(outermost(*finding.actual))}};
}

}  // namespace

void Diagnostician::forget_function() {
  lines_.reset();
  shifts_.clear();
}

void Diagnostician::gather_lines(const Function& function) {
  if (lines_ != nullptr) return;
  std::map<std::string, std::set<uint32_t>, std::less<>> lines;
  for (const Chain* chain : distinct_chains(function)) {
    for (const Frame* frame : frames_of(chain)) {
      if (frame->line != 0) lines[frame->file->normal].insert(frame->line);
    }
  }
  lines_ = std::make_shared<const decltype(lines)>(std::move(lines));
}

int64_t Diagnostician::fitting_shift(const Function& function, const SourcePath& path,
                                     const SourceFile& file) {
  const auto [known, is_new] = shifts_.try_emplace(&path, 0);
  gather_lines(function);
  const auto lines = lines_->find(path.normal);
  if (!is_new || lines == lines_->end()) return known->second;
  const auto misfits = [&](int64_t shift) {
    return std::ranges::count_if(
        lines->second, [&](uint32_t line) { return !is_code_of_a_function(line - shift, file); });
  };
  // A shift would explain a single wrong line by chance.
  for (int64_t size = 1; size <= kLargestGuessedShift && misfits(0) > 1; ++size) {
    const bool is_late = misfits(size) == 0;
    const bool is_early = misfits(-size) == 0;
    if (is_late != is_early) known->second = is_late ? size : -size;
    if (is_late || is_early) break;
  }
  return known->second;
}

Diagnosis Diagnostician::by_source(const Finding& finding, const Frame& frame) {
  using enum Diagnosis::Kind;
  FramePattern truth = fields_of(frame);
  const SourceFile* file = sources_.find(frame.file->normal);
  if (file == nullptr || finding.rule->harm == Harm::kSymbolAsName) return {};
  const Subprogram* own = frame.subprogram;
  if (own != nullptr && own->file != nullptr && own->file != frame.file &&
      !names_every_frame_after_itself(*finding.function)) {
    truth.file = own->file->normal;
    return {kOtherFile, 0, {truth}};
  }
  const bool is_foreign = own != nullptr && own->file != nullptr && !own->name.starts_with('<') &&
                          file->language() == Language::kPython &&
                          file->lines_of(own->name).empty();
  if (is_foreign) return {kOtherFile, 0, {{.subprogram = own->name}}};
  int64_t shift = shift_of_definition(own, *file);
  if (finding.rule->harm == Harm::kOtherDefinitionLine)
    return shift != 0 ? Diagnosis{kDefinitionsShifted, shift, {truth}} : Diagnosis();
  if (frame.line == 1) return {kAtTopOfFile, 1, {truth}};
  if (!is_code_of_a_function(frame.line - shift, *file)) shift = 0;
  if (shift == 0) shift = fitting_shift(*finding.function, *frame.file, *file);
  truth.line = frame.line - shift;
  return shift != 0 ? Diagnosis{kLinesShifted, shift, {truth}, true} : Diagnosis();
}

Clue Diagnostician::examine(const Finding& finding, const ReportFinding& described) {
  Clue clue{by_rule(finding)};
  Diagnosis& diagnosis = clue.diagnosis;
  if (diagnosis.kind == Diagnosis::Kind::kUnknown) {
    diagnosis = finding.is_against_source && finding.actual
                    ? by_source(finding, finding.actual->frame)
                    : diagnose(described);
  }
  if (diagnosis.kind == Diagnosis::Kind::kLinesShifted && finding.function != nullptr) {
    gather_lines(*finding.function);
    clue.lines = lines_;
  }
  return clue;
}

}  // namespace plumbline
