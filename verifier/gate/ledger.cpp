#include "gate/ledger.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "manifest/operations.h"
#include "manifest/pattern.h"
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

/// Of a function with locations.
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
  return promises;
}

}  // namespace

void Ledger::note(std::string what, std::string reason, std::optional<size_t> artifact) {
  if (noted_.emplace(what, reason, artifact).second) {
    report_.not_checked.push_back({std::move(what), std::move(reason), artifact});
  }
}

bool Ledger::checks_a_promise(const FunctionSubject& subject) {
  if (!subject.pins.empty()) return true;
  return subject.function.debug.mode != Mode::kNone &&
         std::ranges::any_of(promises_made(subject),
                             [](const Promise& promise) { return promise.obstacle.empty(); });
}

void Ledger::account_for(size_t index, const Artifact& artifact) {
  if (artifact.stage == Stage::kCubin && artifact.mode != Mode::kNone &&
      report_.artifacts[index].toolchain[Component::kPtxas].empty()) {
    note("known limitations of ptxas",
         "the cubin does not name its version; give --toolchain ptxas=VERSION", index);
  }
  for (const std::string& word : artifact.unknown_words) {
    note(fmt::format("what `{}` does", abbreviate(word, 40)),
         "this program does not know it, so it counts as no access, call or trap", index);
  }
  if (artifact.module) checked_.insert(kMergePlace);
}

void Ledger::account_for(size_t artifact, const FunctionSubject& subject, const Waivers& waivers) {
  const Function& function = subject.function;
  met_.insert(subject.promises.begin(), subject.promises.end());
  if (manifest_ != nullptr && !manifest_->kernels.empty() && subject.promises.empty() &&
      function.is_kernel) {
    note(function.symbol + " against the manifest", "the manifest does not name this kernel",
         artifact);
  }
  if (function.debug.mode == Mode::kNone) return;
  account_for_promises(artifact, subject, waivers);
  if (const PinnedCode* pin = subject.lapsed_pin) {
    note(fmt::format("each location of {} in the {}", pin->function, noun_of(function.stage)),
         pin->place + ": the code has changed; take the snapshot again", artifact);
  }
  account_for_stages(artifact, subject);
  if (subject.sources == nullptr) return;
  for (const auto& [path, obstacle] : subject.sources->missing_files) {
    note("the lines of " + path,
         !obstacle.empty()
             ? obstacle
             : "the file was not found, or is not Python, C++ or Rust; see --source-root",
         std::nullopt);
  }
}

void Ledger::account_for_stages(size_t artifact, const FunctionSubject& subject) {
  const Function& function = subject.function;
  if (subject.legal_chains != nullptr) {
    for (const std::string_view callee : subject.legal_chains->unknown_callees()) {
      note(fmt::format("the inlined code of {}", callee),
           fmt::format("no {} that was given defines it", subject.legal_chains->earlier_noun()),
           artifact);
    }
  }
  const Capabilities can = capabilities(function);
  if (subject.lineage != nullptr) account_for_links(artifact, subject);
  if (!can.optimised || !function.is_kernel) return;
  if (subject.legal_chains == nullptr) {
    const std::string_view inputs = can.addresses ? "bytecode, LLVM IR or PTX" : "LLVM IR";
    note(fmt::format("the {} against its input", noun_of(function.stage)),
         subject.earlier != nullptr
             ? fmt::format("the {} has no locations", noun_of(subject.earlier->stage))
             : fmt::format("no {} of the kernel was given", inputs),
         artifact);
    return;
  }
  if (!can.addresses) return;
  note("columns in the cubin", "its rows have none", artifact);
  if (capabilities(*subject.earlier).operations && !subject.lineage->has_operation_map()) {
    note(std::string(kOperationMap),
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
      note(std::string(what), links->obstacle + links->misfit, artifact);
  };
  account(lineage.to_ptx(), kRowsAgainstPtx);
  account(lineage.to_ir(), "each instruction of the PTX against its origin");
  if (capabilities(subject.function).addresses && lineage.ptx() == nullptr) {
    note(std::string(kRowsAgainstPtx),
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
    note(fmt::format("{} in the {}", promise.what, noun_of(subject.function.stage)),
         fmt::format("{}: {}", promise.place, reason), artifact);
  }
  for (const ManifestKernel* kernel : subject.promises) {
    if (capabilities(subject.function).operations && !kernel->operations.empty() &&
        align_runs(*kernel, subject.function).empty()) {
      note(fmt::format("each operation of {}", kernel->name),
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
  if (!can.columns && asks_for(entry, &FramePattern::column))
    note("columns in the cubin", "its rows have none", artifact);
  if (!can.definitions && subject.earlier == nullptr &&
      asks_for(entry, &FramePattern::definition_line)) {
    note(fmt::format("definition lines in the {}", noun),
         fmt::format("a line-mode {} has none", noun), artifact);
  }
  if (asks_for(entry, &FramePattern::subprogram) &&
      leaves_helpers_unnamed(subject.function, subject.earlier)) {
    note("the names of inlined frames", "the front end names them all after the kernel", artifact);
  }
}

std::optional<std::string> Ledger::close(bool has_kernel_filter) {
  if (manifest_ == nullptr) return std::nullopt;
  std::vector<std::string> gaps;
  const auto require_checked = [&](const Promise& promise, std::string_view why_not) {
    if (checked_.contains(promise.place)) return;
    const std::string& reason = reasons_.try_emplace(promise.place, why_not).first->second;
    note(fmt::format("{} at any stage", promise.place), reason, std::nullopt);
    gaps.push_back(
        fmt::format("{} ({}) was checked at no stage: {}", promise.place, promise.what, reason));
  };
  for (const ManifestKernel& kernel : manifest_->kernels) {
    if (met_.contains(&kernel)) {
      for (const Promise& promise : promises_of(kernel))
        require_checked(promise, "the kernel has no debug information");
      continue;
    }
    note(fmt::format("the manifest's kernel {}", kernel.name),
         has_kernel_filter ? "--kernel leaves it out" : "no file has it", std::nullopt);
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
