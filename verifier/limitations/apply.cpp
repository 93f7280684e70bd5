#include <fnmatch.h>

#include <algorithm>
#include <tuple>

#include "limitations/limitation.h"
#include "limitations/prediction.h"
#include "support/text.h"

namespace plumbline {
namespace {

bool fits_mode_and_arch(const Limitation& entry, const Build& build) {
  const auto is_arch = [&](const std::string& arch) { return arch_matches(build.arch, arch); };
  return contains(entry.modes, build.mode) &&
         (entry.archs.empty() || std::ranges::any_of(entry.archs, is_arch));
}

bool comes_before_ptxas(const Limitation& entry) {
  const std::optional<Component> component = parse_component(entry.component);
  return !component || *component < Component::kPtxas;
}

/// ptxas copies the variables that it is given, and variable-changed objects where it has not.
bool is_inherited(const Function& ptx, const Finding& finding) {
  if (finding.variable == nullptr || finding.earlier_variable != nullptr) return false;
  return finding.rule->needs == Need::kVariables ||
         std::ranges::count(ptx.debug.variables, finding.variable->name, &Variable::name) > 1;
}

/// A tool answers for no stage before it, nor for a step that it had no part in.
bool may_be_at_fault(const Limitation& entry, const Build& build, const FunctionSubject& subject,
                     const Finding& finding) {
  const Stage stage = subject.artifact.stage;
  const std::optional<Component> component = parse_component(entry.component);
  const bool compares_stages = !finding.origins.empty() && finding.promise.empty();
  if (stage < Stage::kPtx) return !component;
  if (!component && compares_stages && !build.provenance.assembler[Component::kLibnvvm].empty())
    return false;
  if (stage == Stage::kPtx) return comes_before_ptxas(entry);
  const bool is_against_ptx = subject.legal_chains != nullptr &&
                              subject.earlier->stage == Stage::kPtx && finding.promise.empty() &&
                              !is_inherited(*subject.earlier, finding);
  const bool differs_from_ptx =
      finding.link != nullptr && finding.link->row_fault == RowFault::kOther;
  return !comes_before_ptxas(entry) || !(is_against_ptx || differs_from_ptx);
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
  if (const Variable* variable = finding.any_variable();
      variable != nullptr && variable->file != nullptr)
    return variable->file->normal;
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

/// Whether the user could bring it into force, by stating a version or by extending it.
bool is_within_reach(const Limitation& entry, const Provenance& provenance) {
  if (!provenance.version_of(entry.component).empty())
    return entry.item_for(provenance).has_value();
  const bool may_be_nvcc = provenance.front_ends.empty() &&
                           std::ranges::all_of(entry.affects, [](const AffectedVersions& item) {
                             return item.size() == 1;
                           });
  return entry.component == to_string(Component::kPtxas) ||
         (entry.component == to_string(Component::kLibnvvm) && may_be_nvcc) ||
         std::ranges::count(provenance.front_ends, entry.component, &Tool::name) > 0;
}

using Entries = std::vector<const Limitation*>;

bool takes_step(const Limitation& entry, const Step& step, const Function& earlier) {
  if (entry.mechanism == nullptr || entry.mechanism->mechanism != step.mechanism) return false;
  const std::vector<std::string>& operations = entry.symptom.arguments.operations;
  return step.mechanism != Mechanism::kLinesCounted || operations.empty() ||
         std::ranges::any_of(earlier.instructions, [&](const Instruction& one) {
           return one.chain == step.counted && contains(operations, one.op);
         });
}

/// The entry to name comes first: what the others add up to or cause, else the first to act on the
/// positions, of those that list the finding's rule.
auto rank_of(const Limitation* entry, const Finding& finding) {
  const Mechanism mechanism = entry->mechanism->mechanism;
  return std::tuple(mechanism != Mechanism::kCombination, !contains(entry->rules, finding.rule->id),
                    mechanism != Mechanism::kCallShadowed, kMechanismsOfNames.has(mechanism),
                    mechanism, entry);
}

/// The entries whose mechanisms together predict what the finding objects to, by rank; or none.
Entries predictors(const Entries& in_force, const FunctionSubject& subject,
                   const Finding& finding) {
  const auto entry_for = [&](const Step& step) -> const Limitation* {
    bool is_forbidden = false;
    for (const Limitation* entry : in_force) {
      if (!takes_step(*entry, step, *subject.earlier) ||
          !can_predict(subject, finding, step.mechanism))
        continue;
      const bool is_general = entry->symptom.arguments.operations.empty();
      if (!entry->is_forbidden && !(is_general && is_forbidden)) return entry;
      is_forbidden = is_forbidden || !is_general;
    }
    return nullptr;
  };
  Entries used;
  const auto predicts = [&](const Limitation* entry) {
    return entry->mechanism != nullptr &&
           can_predict(subject, finding, entry->mechanism->mechanism);
  };
  if (std::ranges::none_of(in_force, predicts)) return used;
  for (const Step& step : predict(subject, finding, entry_for)) add_once(used, entry_for(step));
  std::ranges::sort(used, {}, [&](const Limitation* entry) { return rank_of(entry, finding); });
  return used;
}

/// A row that differs from its PTX in an unknown way is no fault of an earlier tool.
bool rows_allow(const Limitation& entry, const FunctionSubject& subject, const Finding& finding) {
  return !comes_before_ptxas(entry) || subject.lineage == nullptr ||
         std::ranges::all_of(finding.instructions, [&](const Instruction* instruction) {
           return subject.lineage->has_predicted_rows(*instruction);
         });
}

/// The entries that explain a finding, or none.
Entries explainers(const Entries& in_force, const FunctionSubject& subject,
                   const Finding& finding) {
  if (Entries used = predictors(in_force, subject, finding); !used.empty()) return used;
  for (const Limitation* entry : in_force) {
    const Predicate* predicate = entry->symptom.predicate;
    if (!contains(entry->rules, finding.rule->id) ||
        (entry->mechanism != nullptr && can_predict(subject, finding, entry->mechanism->mechanism)))
      continue;
    if (entry->is_forbidden || !rows_allow(*entry, subject, finding)) continue;
    if (predicate == nullptr || (predicate->holds != nullptr &&
                                 predicate->holds({subject, finding, entry->symptom.arguments})))
      return {entry};
  }
  return {};
}

}  // namespace

LimitationTable LimitationTable::to_replay(const Limitation& entry) const {
  LimitationTable table;
  table.is_for_replay_ = true;
  table.entries_.push_back(entry);
  for (const Limitation& other : entries()) {
    if (other.id == entry.id || entry.mechanism == nullptr || other.mechanism == nullptr ||
        !parse_component(other.component))
      continue;
    table.entries_.emplace_back(other).rules.clear();
  }
  for (Limitation& each : table.entries_) each.affects = {AffectedVersions()};
  return table;
}

const Limitation* LimitationTable::find(std::string_view id) const {
  const auto found = std::ranges::find(entries(), id, &Limitation::id);
  return found != entries().end() ? &*found : nullptr;
}

Excuse LimitationTable::excuse(const Build& build, const FunctionSubject& subject,
                               const Finding& finding) const {
  if (finding.rule->severity == Severity::kNote && is_just_built_in_) return {};
  Entries in_force;
  Entries unlisted;
  for (const Limitation& entry : entries()) {
    if ((entry.mechanism == nullptr && !contains(entry.rules, finding.rule->id)) ||
        !fits_mode_and_arch(entry, build) || !may_be_at_fault(entry, build, subject, finding) ||
        !fits_kernel(entry.symptom, subject.function) || !fits_file(entry.symptom, finding))
      continue;
    if (entry.lists(build.provenance)) {
      in_force.push_back(&entry);
    } else if (is_within_reach(entry, build.provenance)) {
      unlisted.push_back(&entry);
    }
  }
  const Entries used = explainers(in_force, subject, finding);
  if (is_for_replay_) return {contains(used, entries_.data()) ? entries_.data() : nullptr};
  if (!used.empty()) return {used.front()};
  if (unlisted.empty()) return {};
  in_force.insert(in_force.end(), unlisted.begin(), unlisted.end());
  for (const Limitation* entry : explainers(in_force, subject, finding)) {
    if (contains(unlisted, entry)) return {.near = entry};
  }
  return {};
}

Excuse LimitationTable::excuse(const Build& build, const Artifact& artifact,
                               const Finding& finding) const {
  Excuse found;
  for (const Limitation& entry : entries()) {
    const Predicate* predicate = entry.symptom.predicate;
    if (entry.is_forbidden || !contains(entry.rules, finding.rule->id) || predicate == nullptr ||
        predicate->holds_for_artifact == nullptr || !fits_mode_and_arch(entry, build) ||
        !predicate->holds_for_artifact(artifact))
      continue;
    if (entry.lists(build.provenance)) return {&entry};
    if (is_within_reach(entry, build.provenance)) found.near = &entry;
  }
  return found;
}

const Limitation* LimitationTable::explanation(const Build& build, const Artifact& input,
                                               int exit_code) const {
  const auto found = std::ranges::find_if(entries(), [&](const Limitation& entry) {
    const Symptom& symptom = entry.symptom;
    const auto is_named = [&](const Function& function) { return fits_kernel(symptom, function); };
    return !entry.is_forbidden && entry.refusal_exit_code == exit_code &&
           entry.lists(build.provenance) && fits_mode_and_arch(entry, build) &&
           std::ranges::any_of(input.functions, is_named) &&
           (symptom.predicate == nullptr || symptom.predicate->holds_for_input(input));
  });
  return found != entries().end() ? &*found : nullptr;
}

}  // namespace plumbline
