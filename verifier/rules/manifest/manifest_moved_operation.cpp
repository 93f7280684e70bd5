#include <algorithm>

#include "manifest/operations.h"
#include "manifest/pattern.h"
#include "manifest/pinned_code.h"
#include "rules/rule.h"
#include "support/error.h"

namespace plumbline::rules {
namespace {

std::string_view complaint(const PatternMatcher& matcher, const OperationRun& run,
                           const Chain* chain) {
  if (chain == nullptr) return run.chain.empty() ? "" : "has lost its location";
  if (run.chain.empty()) return "had no location, and has one now";
  if (!matcher.matches(run.chain, chain)) return "has another chain than it had";
  if (!run.columns.empty() && !is_reformatted(run.chain) &&
      columns_of(chain, run.chain) != run.columns)
    return "has another column than it had";
  if (leaves_scope_file(chain) == run.leaves_scope_file) return "";
  return "has a scope in another file than it had";
}

void check_operations(const FunctionSubject& subject, Findings& findings) {
  const Function& function = subject.function;
  for (const ManifestKernel* kernel : subject.promises) {
    const std::vector<const OperationRun*> runs = align_runs(*kernel, function);
    if (runs.empty() || function.debug.mode == Mode::kNone) continue;
    const PatternMatcher matcher(*subject.manifest, function, nullptr);
    auto run = runs.begin();
    for (const PinnedOperation& operation : pinned_operations(function)) {
      const OperationRun& promised = **run++;
      const std::string_view fault = complaint(matcher, promised, operation.chain);
      if (fault.empty()) continue;
      Finding finding{
          .message = fmt::format(
              "{} {}", operation.instruction != nullptr ? "an operation" : "the function", fault),
          .promised = promised.chain.empty() ? nullptr : &promised.chain,
          .promise = kernel->operations_place};
      if (operation.chain != nullptr) finding.actual = *operation.chain;
      if (operation.instruction != nullptr) finding.instructions = {operation.instruction};
      findings.push_back(std::move(finding));
    }
  }
}

/// Under pinned PTX, wrong-location holds each linked instruction to its pin, and allows for rows
/// that merge when a comment makes two line numbers equal.
bool is_held_by_link(const FunctionSubject& subject, const Deviation& deviation) {
  const Links* links = subject.has_pinned_ptx ? subject.lineage->to_ptx() : nullptr;
  if (links == nullptr || links->all.empty() || deviation.instruction == nullptr) return false;
  const Instruction& run = *deviation.instruction;
  const std::span<const Link> own = links->of(run);
  const bool starts_row = run.starts_row() && deviation.range.begin == run.begin;
  return !starts_row || (!own.empty() && own.front().range.begin == run.begin);
}

Findings findings_against(const FunctionSubject& subject, const PinnedCode& pin) {
  Findings findings;
  for (const Deviation& deviation : deviations_from(*subject.manifest, pin, subject.function)) {
    if (is_held_by_link(subject, deviation)) continue;
    Finding finding{.message = deviation.complaint,
                    .actual = deviation.actual,
                    .promised = deviation.promised,
                    .promise = pin.place,
                    .scope = deviation.scope};
    if (deviation.instruction != nullptr) {
      finding.instructions = {deviation.instruction};
      finding.parts = {deviation.range};
    }
    findings.push_back(std::move(finding));
  }
  return findings;
}

/// Several functions may have one name and the same code, as two lambdas do.
void check_pins(const FunctionSubject& subject, Findings& findings) {
  std::optional<Findings> fewest;
  for (const PinnedCode* pin : subject.pins) {
    Findings own = findings_against(subject, *pin);
    if (own.empty()) return;
    if (!fewest || own.size() < fewest->size()) fewest = std::move(own);
  }
  if (fewest) std::ranges::move(*fewest, std::back_inserter(findings));
}

void check_manifest_moved_operation(const FunctionSubject& subject, Findings& findings) {
  check_operations(subject, findings);
  check_pins(subject, findings);
}

}  // namespace

extern constexpr Rule kManifestMovedOperation = {
    .id = "manifest-moved-operation",
    .severity = Severity::kError,
    .summary = "While the code is what a snapshot saw, each instruction keeps its location.",
    .explanation =
        "Entries speak of sets of chains, so an instruction that takes a neighbour's line can pass "
        "them all. `snapshot` therefore pins every location of every stage that it is given: under "
        "`operations` for bytecode, and under `code` for the others, with their inlined calls. "
        "Code "
        "is the same while its opcodes and its flow are. If it has changed, the pin is passed over "
        "and shown as not checked, and the entries still hold. If the new location is the better "
        "one, take the snapshot again.",
    .judge_function = check_manifest_moved_operation,
};

}  // namespace plumbline::rules
