#include <fnmatch.h>

#include <algorithm>

#include "limitations/limitation.h"
#include "support/text.h"

namespace plumbline {
namespace {

bool is_in_force(const Limitation& entry, const Build& build) {
  const auto is_arch = [&](const std::string& arch) { return arch_matches(build.arch, arch); };
  return contains(entry.modes, build.mode) && entry.lists(build.fingerprint) &&
         (entry.archs.empty() || std::ranges::any_of(entry.archs, is_arch));
}

/// A component answers for no stage before it, nor for a step that it had no part in.
bool may_be_at_fault(Component component, const FunctionSubject& subject, const Finding& finding) {
  const Stage stage = subject.artifact.stage;
  const bool writes_ptx = component < Component::kPtxas;
  if (stage != Stage::kCubin) return stage == Stage::kPtx && writes_ptx;
  const bool is_against_ptx = subject.legal_chains != nullptr &&
                              subject.earlier->stage == Stage::kPtx && finding.promise.empty();
  const bool differs_from_ptx =
      finding.link != nullptr && finding.link->row_fault == RowFault::kUnexplained;
  return !writes_ptx || !(is_against_ptx || differs_from_ptx);
}

bool fits(const std::string& pattern, std::string_view text) {
  return fnmatch(pattern.c_str(), std::string(text).c_str(), 0) == 0;
}

bool fits_kernel(const Symptom& symptom, const Function& function) {
  return symptom.kernels.empty() || std::ranges::any_of(symptom.kernels, [&](const auto& pattern) {
           return fits(pattern, function.symbol) ||
                  (function.debug.subprogram != nullptr &&
                   fits(pattern, function.debug.subprogram->name));
         });
}

/// The innermost frame's: of what is there, or of what is absent.
std::optional<std::string> file_of(const Finding& finding) {
  if (finding.file != nullptr) return finding.file->normal;
  if (finding.is_absence() && finding.promised != nullptr) return finding.promised->front().file;
  if (finding.actual) return finding.actual->frame.file->normal;
  if (finding.nearest != nullptr) return finding.nearest->frame.file->normal;
  return std::nullopt;
}

bool fits_file(const Symptom& symptom, const Finding& finding) {
  if (symptom.files.empty()) return true;
  const std::optional<std::string> file = file_of(finding);
  return file && std::ranges::any_of(symptom.files, [&](const std::string& pattern) {
           return fits(pattern, pattern.find('/') == std::string::npos ? base_name(*file) : *file);
         });
}

}  // namespace

bool Limitation::lists(const Fingerprint& fingerprint) const {
  return std::ranges::any_of(affects, [&](const AffectedVersions& versions) {
    return std::ranges::all_of(kComponentsWithLinker, [&](Component each) {
      return versions[each].empty() || contains(versions[each], fingerprint[each]);
    });
  });
}

LimitationTable LimitationTable::for_any_version(Limitation entry) {
  entry.affects = {AffectedVersions()};
  LimitationTable table;
  table.entries_.push_back(std::move(entry));
  return table;
}

const Limitation* LimitationTable::find(std::string_view id) const {
  const auto found = std::ranges::find(entries(), id, &Limitation::id);
  return found != entries().end() ? &*found : nullptr;
}

const Limitation* LimitationTable::waiver(const Build& build, const FunctionSubject& subject,
                                          const Finding& finding) const {
  const auto found = std::ranges::find_if(entries(), [&](const Limitation& entry) {
    const Symptom& symptom = entry.symptom;
    return contains(entry.rules, finding.rule->id) &&
           may_be_at_fault(entry.component, subject, finding) && is_in_force(entry, build) &&
           fits_kernel(symptom, subject.function) && fits_file(symptom, finding) &&
           (symptom.predicate == nullptr ||
            symptom.predicate->holds({subject, finding, symptom.arguments}));
  });
  return found != entries().end() ? &*found : nullptr;
}

const Limitation* LimitationTable::explanation(const Build& build, const Artifact& input,
                                               int exit_code) const {
  const auto found = std::ranges::find_if(entries(), [&](const Limitation& entry) {
    const Symptom& symptom = entry.symptom;
    const auto is_named = [&](const Function& function) { return fits_kernel(symptom, function); };
    return entry.refusal_exit_code == exit_code && is_in_force(entry, build) &&
           std::ranges::any_of(input.functions, is_named) &&
           (symptom.predicate == nullptr || symptom.predicate->holds_for_input(input));
  });
  return found != entries().end() ? &*found : nullptr;
}

}  // namespace plumbline
