#include "manifest/pinned_code.h"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "manifest/pattern.h"
#include "model/availability.h"
#include "readers/source_name.h"
#include "support/digest.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr size_t kPinDigestLength = 16;

class PinMatcher {
 public:
  PinMatcher(const Manifest& manifest, const PinnedCode& pin, const Function& function)
      : pin_(pin), function_(function), matcher_(manifest, function, nullptr) {}

  std::vector<Deviation> match() && {
    match_rows();
    match_calls();
    return std::move(deviations_);
  }

 private:
  /// Empty if the chain is as it was.
  std::string_view complaint_about(const Chain& chain, const PinnedLocation& location) const {
    // A bare row names no function, though its anchor does.
    const FramePattern& first = location.chain.front();
    const bool is_there = chain.frame.subprogram == nullptr
                              ? matcher_.matches({first.position()}, &chain)
                              : matcher_.matches(location.chain, &chain);
    if (!is_there) return "has another chain than it had";
    const bool has_columns =
        is_reformatted(location.chain) || pinned_columns(chain, location.chain) == location.columns;
    return has_columns ? "" : "has another column than it had";
  }

  void match_part(const Instruction& instruction, Range part, std::optional<uint32_t> location) {
    const Chain* chain = instruction.chain;
    const auto [known, is_new] = complaints_.try_emplace({chain, location});
    if (is_new && chain != nullptr && location) {
      known->second = complaint_about(*chain, pin_.locations[*location]);
    } else if (is_new && (chain != nullptr || location)) {
      known->second = location ? "has lost its location" : "had no location, and has one now";
    }
    if (known->second.empty()) return;
    deviations_.push_back({fmt::format("an instruction {}", known->second),
                           chain != nullptr ? std::optional(*chain) : std::nullopt,
                           location ? &pin_.locations[*location].chain : nullptr, &instruction,
                           part});
  }

  void match_rows() {
    const uint64_t step = capabilities(function_).addresses ? kInstructionSize : 1;
    auto run = pin_.rows.begin();
    uint64_t used = 0;
    for (const Instruction& instruction : function_.instructions) {
      for (uint64_t at = instruction.begin; at < instruction.end;) {
        if (run == pin_.rows.end())
          return deviations_.push_back({"the pin has fewer instructions than its code"});
        const uint64_t count = std::min(run->count - used, (instruction.end - at) / step);
        match_part(instruction, {at, at + count * step}, run->location);
        at += count * step;
        used = (used + count) % run->count;
        if (used == 0) ++run;
      }
    }
  }

  void match_calls() {
    const auto calls = function_.debug.inlined_calls();
    if (calls.size() != pin_.calls.size()) {
      return deviations_.push_back(
          {fmt::format("the function has {}, and had {}", counted(calls.size(), "inlined call"),
                       pin_.calls.size())});
    }
    for (size_t index = 0; index < calls.size(); ++index) {
      const Scope& call = calls[index];
      const PinnedLocation& location = pin_.locations[pin_.calls[index].location];
      std::string_view complaint = complaint_about(pinned_chain(call), location);
      if (complaint.empty() && pinned_range(function_, call) != pin_.calls[index].instructions)
        complaint = "covers other code than it did";
      if (complaint.empty()) continue;
      deviations_.push_back({.complaint = fmt::format("an inlined call {}", complaint),
                             .actual = pinned_chain(call),
                             .promised = &location.chain,
                             .scope = &call});
    }
  }

  const PinnedCode& pin_;
  const Function& function_;
  PatternMatcher matcher_;
  std::map<std::pair<const Chain*, std::optional<uint32_t>>, std::string_view> complaints_;
  std::vector<Deviation> deviations_;
};

}  // namespace

std::string build_of(const Artifact& artifact, const Function& function) {
  return fmt::format("{} {}{}{}", to_string(function.stage), artifact.arch,
                     artifact.arch.empty() ? "" : " ", to_string(function.debug.mode));
}

std::string digest_of_code(const Function& function) {
  const std::string outline = function.code->outline();
  return digest_of(std::array<std::string_view, 1>{outline}).substr(0, kPinDigestLength);
}

PinnedCode blank_pin(const Artifact& artifact, const Function& function) {
  return {source_name_of(function.symbol), build_of(artifact, function), digest_of_code(function)};
}

std::vector<std::optional<int64_t>> pinned_columns(const Chain& chain,
                                                   const ChainPattern& pattern) {
  std::vector<std::optional<int64_t>> columns;
  const Chain* rest = &chain;
  for (size_t index = 0; index < pattern.size() && rest != nullptr; ++index, rest = rest->caller) {
    // On line 0, LLVM repeats the column of whatever came before.
    if (!rest->frame.column || rest->frame.line == 0) continue;
    columns.resize(pattern.size());
    columns[index] = int64_t{rest->frame.column.value_or(0)} - pattern[index].anchor_offset;
  }
  return columns;
}

Chain pinned_chain(const Scope& call) {
  const Subprogram& callee = *call.callee;
  if (callee.file == nullptr) return {{&callee, call.call_path->frame.file}, call.call_path};
  return {{&callee, callee.file, callee.line}, call.call_path};
}

Range pinned_range(const Function& function, const Scope& call) {
  return {instructions_before(function, call.hull().begin),
          instructions_before(function, call.hull().end)};
}

PinIndex::PinIndex(const Manifest* manifest) {
  if (manifest == nullptr) return;
  for (const PinnedCode& pin : manifest->code)
    pins_[{pin.function, pin.build}][pin.digest].push_back(&pin);
}

PinIndex::Found PinIndex::find(const Artifact& artifact, const Function& function) const {
  if (pins_.empty()) return {};
  const auto named = pins_.find({source_name_of(function.symbol), build_of(artifact, function)});
  if (named == pins_.end()) return {};
  const auto same = named->second.find(digest_of_code(function));
  if (same != named->second.end()) return {same->second};
  return {.lapsed = named->second.begin()->second.front()};
}

std::vector<Deviation> deviations_from(const Manifest& manifest, const PinnedCode& pin,
                                       const Function& function) {
  return PinMatcher(manifest, pin, function).match();
}

}  // namespace plumbline
