#include "manifest/operations.h"
#include "manifest/pattern.h"
#include "rules/rule.h"
#include "support/error.h"

namespace plumbline::rules {
namespace {

std::string_view complaint(const PatternMatcher& matcher, const OperationRun& run,
                           const Chain* chain) {
  if (chain == nullptr) return run.chain.empty() ? "" : "has lost its location";
  if (run.chain.empty()) return "had no location, and has one now";
  if (!matcher.matches(run.chain, chain)) return "has another chain than it had";
  if (!run.columns.empty() && columns_of(chain, run.chain) != run.columns)
    return "has another column than it had";
  if (leaves_scope_file(chain) == run.leaves_scope_file) return "";
  return "has a scope in another file than it had";
}

void check_manifest_moved_operation(const FunctionSubject& subject, Findings& findings) {
  const Function& function = subject.function;
  for (const ManifestKernel* kernel : subject.promises) {
    const std::vector<const OperationRun*> runs = align_runs(*kernel, function);
    if (runs.empty() || function.mode == Mode::kNone) continue;
    const PatternMatcher matcher(*subject.manifest, function, nullptr);
    auto run = runs.begin();
    for (const PinnedOperation& operation : pinned_operations(function)) {
      const OperationRun& promised = **run++;
      const std::string_view fault = complaint(matcher, promised, operation.chain);
      if (fault.empty()) continue;
      Finding finding{
          .message = fmt::format(
              "{} {}", operation.site != nullptr ? "an operation" : "the function", fault),
          .promised = promised.chain.empty() ? nullptr : &promised.chain,
          .promise = kernel->operations_place};
      if (operation.chain != nullptr) finding.actual = *operation.chain;
      if (operation.site != nullptr) finding.sites = {operation.site};
      findings.push_back(std::move(finding));
    }
  }
}

}  // namespace

extern constexpr Rule kManifestMovedOperation = {
    .id = "manifest-moved-operation",
    .severity = Severity::kError,
    .summary = "While bytecode has the `operations` that a manifest lists, each keeps its chain.",
    .explanation =
        "Entries speak of sets of chains, so an operation that takes a neighbour's line can pass "
        "them all. `snapshot` therefore lists every operation of bytecode in order. If the "
        "compiler now writes other operations, the list is passed over and shown as not checked, "
        "and the entries still hold. If the new location is the better one, take the snapshot "
        "again.",
    .judge_function = check_manifest_moved_operation,
};

}  // namespace plumbline::rules
