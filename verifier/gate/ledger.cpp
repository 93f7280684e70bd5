#include "gate/ledger.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

namespace plumbline {
namespace {

bool asks_for(const ManifestEntry& entry, std::optional<uint32_t> FramePattern::* field) {
  return std::ranges::any_of(entry.chains, [&](const ChainPattern& chain) {
    return std::ranges::any_of(
        chain, [&](const FramePattern& frame) { return (frame.*field).has_value(); });
  });
}

}  // namespace

void Ledger::note(std::string what, std::string reason, std::optional<size_t> artifact) {
  if (noted_.emplace(what, reason, artifact).second) {
    report_.not_checked.push_back({std::move(what), std::move(reason), artifact});
  }
}

void Ledger::account_for(size_t artifact, const FunctionSubject& subject,
                         const std::map<const ManifestEntry*, std::string>& waived) {
  const Function& function = subject.function;
  if (manifest_ != nullptr) account_for_entries(artifact, subject, waived);
  if (subject.artifact.stage != Stage::kCubin || !function.is_kernel ||
      function.mode == Mode::kNone)
    return;
  if (subject.baseline == nullptr) {
    note("the cubin against its input",
         subject.earlier == nullptr ? "no bytecode of the kernel was given"
                                    : "the bytecode has no locations",
         artifact);
    return;
  }
  note("columns in the cubin", "its rows have none", artifact);
  if (!subject.baseline->has_operation_map()) {
    note("the operation map",
         function.mapped_operations.empty()
             ? "the cubin has none"
             : "the cubin's operation map is of another module than the bytecode",
         artifact);
  }
}

void Ledger::account_for_entries(size_t artifact, const FunctionSubject& subject,
                                 const std::map<const ManifestEntry*, std::string>& waived) {
  const Function& function = subject.function;
  bool is_named = false;
  for (const ManifestKernel& kernel : manifest_->kernels) {
    if (!names_function(kernel, function, subject.earlier)) continue;
    is_named = true;
    met_.insert(&kernel);
  }
  if (!is_named && function.is_kernel) {
    note(function.symbol + " against the manifest", "the manifest does not name this kernel",
         artifact);
  }
  const Capabilities can = capabilities(subject.artifact, function);
  for (const EntryOutcome& outcome : subject.manifest) {
    const ManifestEntry& entry = *outcome.entry;
    const auto waiver = waived.find(&entry);
    if (outcome.checkable && waiver == waived.end()) {
      checked_.insert(&entry);
      if (!can.columns && asks_for(entry, &FramePattern::column)) {
        note("columns in the cubin", "its rows have none", artifact);
      }
      if (!can.definitions && subject.earlier == nullptr &&
          asks_for(entry, &FramePattern::definition_line)) {
        note("definition lines in the cubin", "a line-mode cubin has none", artifact);
      }
      continue;
    }
    reasons_[&entry] = outcome.checkable ? "waived by the limitation " + waiver->second
                                         : "a cubin tells only writes and traps apart";
    note(fmt::format("{} in the cubin", entry.op.empty() ? entry.place : entry.selection()),
         fmt::format("{}: {}", entry.place, reasons_[&entry]), artifact);
  }
}

std::optional<std::string> Ledger::close(bool has_kernel_filter) {
  if (manifest_ == nullptr) return std::nullopt;
  std::vector<std::string> gaps;
  for (const ManifestKernel& kernel : manifest_->kernels) {
    if (!met_.contains(&kernel)) {
      note(fmt::format("the manifest's kernel {}", kernel.name),
           has_kernel_filter ? "--kernel leaves it out" : "no file has it", std::nullopt);
      if (!has_kernel_filter)
        gaps.push_back(fmt::format("no file has the kernel \"{}\"", kernel.name));
      continue;
    }
    for (const ManifestEntry& entry : kernel.expect) {
      if (checked_.contains(&entry)) continue;
      const std::string& reason =
          reasons_.try_emplace(&entry, "the kernel has no debug information").first->second;
      note(entry.place + " at any stage", reason, std::nullopt);
      gaps.push_back(fmt::format("{} ({}) was checked at no stage: {}", entry.place,
                                 entry.selection(), reason));
    }
  }
  if (met_.empty() && gaps.empty())
    gaps.emplace_back("it names none of the kernels that --kernel selects");
  if (gaps.empty()) return std::nullopt;
  const std::string more = gaps.size() > 1 ? fmt::format(" (and {} more)", gaps.size() - 1) : "";
  return fmt::format("{}: {}{}", manifest_->path, gaps.front(), more);
}

}  // namespace plumbline
