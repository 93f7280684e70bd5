#include "gate/ledger.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "gate/exclusion.h"
#include "gate/severities.h"
#include "manifest/operations.h"
#include "manifest/pattern.h"
#include "manifest/pinned_code.h"
#include "support/text.h"

namespace plumbline {
namespace {

template <typename Value>
bool asks_for(const ManifestEntry& entry, std::optional<Value> FramePattern::* field) {
  return std::ranges::any_of(entry.chains, [&](const ChainPattern& chain) {
    return std::ranges::any_of(
        chain, [&](const FramePattern& frame) { return (frame.*field).has_value(); });
  });
}

constexpr std::string_view kRowsAgainstPtx = "each row against its PTX";

struct Promise {
  std::string_view place;
  std::string what;
  /// Why the function cannot be held to it; empty if it can.
  std::string_view obstacle;
};

/// The promises of a function with locations.
std::vector<Promise> promises_made(const FunctionSubject& subject) {
  const Capabilities can = capabilities(subject.function);
  std::vector<Promise> promises;
  for (const EntryOutcome& outcome : subject.outcomes) {
    const ManifestEntry& entry = *outcome.entry;
    const std::string_view obstacle = can.kinds ? "this stage does not tell that operation apart"
                                                : "a cubin tells only writes and traps apart";
    promises.push_back({entry.place, entry.op.empty() ? entry.place : entry.selection(),
                        outcome.checkable ? "" : obstacle});
  }
  for (const ManifestKernel* kernel : subject.promises) {
    if (!kernel->order_place.empty())
      promises.push_back({kernel->order_place, "the order of lines",
                          can.order ? "" : "an optimiser has moved the code"});
    if (!kernel->signature_place.empty())
      promises.push_back({kernel->signature_place, "the signature",
                          can.variables ? "" : "only full mode has variables"});
    for (const ManifestVariable& variable : kernel->variables)
      promises.push_back({variable.place, "the variable " + variable.name,
                          can.variables ? "" : "only full mode has variables"});
  }
  return promises;
}

std::vector<Promise> promises_of(const ManifestKernel& kernel) {
  std::vector<Promise> promises;
  for (const auto* entries : {&kernel.expect, &kernel.forbid}) {
    for (const ManifestEntry& entry : *entries)
      promises.push_back({entry.place, entry.selection()});
  }
  if (!kernel.order_place.empty()) promises.push_back({kernel.order_place, "order"});
  if (!kernel.signature_place.empty()) promises.push_back({kernel.signature_place, "signature"});
  for (const ManifestVariable& variable : kernel.variables)
    promises.push_back({variable.place, "the variable " + variable.name});
  return promises;
}

/// A fatbin's PTX has lost the heading that names its maker.
bool is_ptx_of_nvcc(const FunctionSubject& subject) {
  const Artifact& artifact = subject.artifact;
  const Function& function = subject.function;
  const SourcePath* file = own_file_of(function);
  const bool is_cpp = file != nullptr && language_of(file->normal) == Language::kCpp;
  return capabilities(function).text_lines &&
         (!artifact.member.empty() ||
          (is_cpp &&
           std::ranges::count(artifact.tools, to_string(Component::kLibnvvm), &Tool::name) > 0));
}

}  // namespace

Ledger::Ledger(Report& report, const Manifest* manifest, const CheckOptions& options)
    : report_(report), manifest_(manifest), options_(options) {
  for (const auto& [rule, severity] : options.severities) {
    if (severity == "off" && find_rule(rule) != nullptr)
      note(Gap::kRuleOff, "the rule " + rule, "it is turned off");
  }
  for (const std::string& anchor :
       manifest != nullptr ? manifest->reformatted : std::set<std::string>()) {
    note(Gap::kSourceReformatted, fmt::format("the exact place of \"{}\"", abbreviate(anchor, 80)),
         "its code was reformatted; take the snapshot again");
  }
  for (const std::string& pattern : options.excluded_sources)
    note(Gap::kSourceExcluded, "the code in " + pattern, "--exclude leaves it out");
}

void Ledger::note(Gap gap, std::string what, std::string reason, std::optional<size_t> artifact) {
  if (!noted_.emplace(what, reason, artifact).second) return;
  const GapKind& kind = kind_of(gap);
  // One that is turned off is still listed.
  const std::optional<Severity> severity = severity_of(kind, options_.severities);
  report_.not_checked.push_back({std::move(what), std::move(reason), artifact, std::string(kind.id),
                                 severity.value_or(Severity::kNote),
                                 kind.can_be_closed && severity.has_value()});
}

void Ledger::note(const Omissions& omissions, std::optional<size_t> artifact) {
  for (const auto& [gap, what, reason] : omissions) note(gap, what, reason, artifact);
}

bool Ledger::checks_a_promise(const FunctionSubject& subject) {
  if (!subject.pins.empty() || subject.recorded_variables.function != nullptr) return true;
  return subject.function.debug.mode != Mode::kNone &&
         std::ranges::any_of(promises_made(subject),
                             [](const Promise& promise) { return promise.obstacle.empty(); });
}

void Ledger::account_for(size_t index, const Artifact& artifact) {
  if (artifact.stage == Stage::kCubin && artifact.mode != Mode::kNone &&
      report_.artifacts[index].toolchain[Component::kPtxas].empty()) {
    note(Gap::kVersionUnknown, "known limitations of ptxas",
         "the cubin does not name its version; give --made-by ptxas=VERSION", index);
  }
  for (const std::string& word : artifact.unknown_words) {
    note(Gap::kInstructionUnknown, fmt::format("what `{}` does", abbreviate(word, 40)),
         "this program does not know it, so it counts as no access, call or trap", index);
  }
  if (artifact.module) checked_.insert(kMergePlace);
}

void Ledger::account_for(size_t artifact, const FunctionSubject& subject, const Waivers& waivers) {
  const Function& function = subject.function;
  met_.insert(subject.promises.begin(), subject.promises.end());
  if (manifest_ != nullptr && !manifest_->kernels.empty() && subject.promises.empty() &&
      function.is_kernel) {
    note(Gap::kKernelNotInManifest, function.symbol + " against the manifest",
         "the manifest does not name this kernel", artifact);
  }
  if (function.debug.mode == Mode::kNone) return;
  account_for_promises(artifact, subject, waivers);
  if (const PinnedCode* pin = subject.lapsed_pin) {
    note(Gap::kSnapshotLapsed,
         fmt::format("each location of {} in the {}", pin->function, noun_of(function.stage)),
         pin->place + ": the code has changed; take the snapshot again", artifact);
  }
  account_for_stages(artifact, subject);
  if (subject.sources == nullptr) return;
  for (const auto& [path, obstacle] : subject.sources->missing_files) {
    if (is_excluded(path, options_.excluded_sources)) continue;
    lacks_a_source_ = true;
    note(Gap::kSourceMissing, "the lines of " + path,
         !obstacle.empty()
             ? obstacle
             : "the file was not found, or is not Python, C++ or Rust; see --source-root");
  }
}

void Ledger::account_for(const SourceFinder& sources) {
  if (lacks_a_source_ && sources.is_root_unused())
    note(Gap::kSourceRootUnused, "the sources", "none was found under " + options_.source_root);
}

void Ledger::account_for_stages(size_t artifact, const FunctionSubject& subject) {
  const Function& function = subject.function;
  if (subject.legal_chains != nullptr) {
    for (const std::string_view callee : subject.legal_chains->unknown_callees()) {
      note(Gap::kCalleeNotGiven, fmt::format("the inlined code of {}", callee),
           fmt::format("no {} that was given defines it", subject.legal_chains->earlier_noun()),
           artifact);
    }
  }
  const Capabilities can = capabilities(function);
  if (subject.lineage != nullptr) account_for_links(artifact, subject);
  if (!can.optimised) return;
  if (subject.legal_chains == nullptr) {
    const std::string_view inputs = can.addresses ? "bytecode, LLVM IR or PTX" : "LLVM IR";
    note(subject.earlier == nullptr && is_ptx_of_nvcc(subject) ? Gap::kEarlierStageHidden
                                                               : Gap::kEarlierStageNotGiven,
         fmt::format("the {} against its input", noun_of(function.stage)),
         subject.earlier != nullptr
             ? fmt::format("the {} has no locations", noun_of(subject.earlier->stage))
             : fmt::format("no {} of the {} was given", inputs,
                           function.is_kernel ? "kernel" : "function"),
         artifact);
    return;
  }
  if (!can.addresses) return;
  note(Gap::kNoColumns, "columns in the cubin", "its rows have none", artifact);
  if (capabilities(*subject.earlier).operations && !subject.lineage->has_operation_map()) {
    note(Gap::kNoOperationMap, "the operation map",
         function.code->listed_operations().empty()
             ? "the cubin has none"
             : "the cubin's operation map is of another module than the bytecode",
         artifact);
  }
}

void Ledger::account_for_links(size_t artifact, const FunctionSubject& subject) {
  const Lineage& lineage = *subject.lineage;
  const auto account = [&](const Links* links, std::string_view what) {
    if (links != nullptr && !(links->obstacle.empty() && links->misfit.empty()))
      note(Gap::kNoLinks, std::string(what), links->obstacle + links->misfit, artifact);
  };
  account(lineage.to_ptx(), kRowsAgainstPtx);
  account(lineage.to_ir(), "each instruction of the PTX against its origin");
  if (capabilities(subject.function).addresses && lineage.ptx() == nullptr) {
    note(subject.is_assembled ? Gap::kNoLinks : Gap::kPtxNotGiven, std::string(kRowsAgainstPtx),
         subject.is_assembled ? "this tileiras did not show its PTX"
                              : "no PTX of the kernel was given",
         artifact);
  }
}

void Ledger::account_for_promises(size_t artifact, const FunctionSubject& subject,
                                  const Waivers& waivers) {
  for (const Promise& promise : promises_made(subject)) {
    const auto waiver = waivers.find(promise.place);
    if (promise.obstacle.empty() && waiver == waivers.end()) {
      checked_.insert(promise.place);
      continue;
    }
    const std::string& reason = reasons_[promise.place] =
        promise.obstacle.empty() ? "waived by the limitation " + waiver->second
                                 : std::string(promise.obstacle);
    note(promise.obstacle.empty() ? Gap::kPromiseWaived : Gap::kPromiseNotCarried,
         fmt::format("{} in the {}", promise.what, noun_of(subject.function.stage)),
         fmt::format("{}: {}", promise.place, reason), artifact);
  }
  for (const ManifestKernel* kernel : subject.promises) {
    if (capabilities(subject.function).operations && !kernel->operations.empty() &&
        (align_runs(*kernel, subject.function).empty() ||
         (!kernel->flow.empty() && kernel->flow != digest_of_code(subject.function)))) {
      note(Gap::kSnapshotLapsed, fmt::format("each operation of {}", kernel->name),
           kernel->operations_place + ": the code has changed; take the snapshot again", artifact);
    }
  }
  for (const EntryOutcome& outcome : subject.outcomes) {
    if (outcome.checkable && !waivers.contains(outcome.entry->place))
      account_for_fields(artifact, subject, *outcome.entry);
  }
}

void Ledger::account_for_fields(size_t artifact, const FunctionSubject& subject,
                                const ManifestEntry& entry) {
  const Capabilities can = capabilities(subject.function);
  const std::string_view noun = noun_of(subject.function.stage);
  const auto has_column = [](const Instruction& instruction) {
    return instruction.chain != nullptr && instruction.chain->frame.column.value_or(0) != 0;
  };
  if (asks_for(entry, &FramePattern::column)) {
    if (!can.columns) {
      note(Gap::kNoColumns, "columns in the cubin", "its rows have none", artifact);
    } else if (can.optimised && std::ranges::none_of(subject.function.instructions, has_column)) {
      note(Gap::kPromiseUnchecked, fmt::format("columns in the {}", noun), "all of them are 0",
           artifact);
    }
  }
  if (!can.definitions && subject.earlier == nullptr &&
      asks_for(entry, &FramePattern::definition_line)) {
    note(Gap::kPromiseNotCarried, fmt::format("definition lines in the {}", noun),
         fmt::format("a line-mode {} has none", noun), artifact);
  }
  if (asks_for(entry, &FramePattern::subprogram) &&
      leaves_helpers_unnamed(subject.function, subject.earlier)) {
    note(Gap::kPromiseNotCarried, "the names of inlined frames",
         "the front end names them all after the kernel", artifact);
  }
}

std::optional<std::string> Ledger::close() {
  if (manifest_ == nullptr) return std::nullopt;
  const bool has_kernel_filter = !options_.kernels.empty();
  std::vector<std::string> gaps;
  const auto require_checked = [&](const Promise& promise, std::string_view why_not) {
    if (checked_.contains(promise.place)) return;
    const std::string& reason = reasons_.try_emplace(promise.place, why_not).first->second;
    note(Gap::kPromiseUnchecked, fmt::format("{} at any stage", promise.place), reason);
    gaps.push_back(
        fmt::format("{} ({}) was checked at no stage: {}", promise.place, promise.what, reason));
  };
  for (const ManifestKernel& kernel : manifest_->kernels) {
    if (met_.contains(&kernel)) {
      for (const Promise& promise : promises_of(kernel))
        require_checked(promise, "the kernel has no debug information");
      continue;
    }
    note(has_kernel_filter ? Gap::kLeftOut : Gap::kPromiseUnchecked,
         fmt::format("the manifest's kernel {}", kernel.name),
         has_kernel_filter ? "--kernel leaves it out" : "no file has it");
    if (!has_kernel_filter)
      gaps.push_back(fmt::format("no file has the kernel \"{}\"", kernel.name));
  }
  if (manifest_->merges_as_error) require_checked({kMergePlace, "error"}, "no LLVM IR was given");
  if (!manifest_->kernels.empty() && met_.empty() && gaps.empty())
    gaps.emplace_back("it names none of the kernels that --kernel selects");
  if (gaps.empty()) return std::nullopt;
  const std::string more = gaps.size() > 1 ? fmt::format(" (and {} more)", gaps.size() - 1) : "";
  return fmt::format("{}: {}{}", manifest_->path, gaps.front(), more);
}

}  // namespace plumbline
