#include <algorithm>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "rules/rule.h"
#include "support/text.h"

namespace plumbline::rules {
namespace {

void check_overlapping_scopes(const FunctionSubject& subject, Findings& findings) {
  if (!capabilities(subject.function).addresses) return;
  // Siblings have the same function and callers above their call's position.
  const auto caller_of = [](const Scope* scope) {
    return std::pair(scope->call_path->frame.subprogram, scope->call_path->caller);
  };
  std::vector<std::pair<Range, const Scope*>> ranges;
  for (const Scope& scope : subject.function.debug.inlined_calls()) {
    for (const Range& range : scope.ranges) {
      if (!range.is_empty()) ranges.emplace_back(range, &scope);
    }
  }
  std::ranges::stable_sort(ranges, {}, [](const auto& one) { return one.first.begin; });
  std::map<std::pair<const Subprogram*, const Chain*>, uint64_t> furthest_end;
  size_t overlapping = 0;
  for (const auto& [range, scope] : ranges) {
    uint64_t& end = furthest_end[caller_of(scope)];
    if (range.begin < end) ++overlapping;
    end = std::max(end, range.end);
  }
  if (overlapping == 0) return;
  findings.push_back({.message = fmt::format("the range of an earlier call covers the start of {}",
                                             counted(overlapping, "inlined call"))});
}

}  // namespace

extern constexpr Rule kOverlappingScopes = {
    .id = "overlapping-scopes",
    .severity = Severity::kNote,
    .summary = "Inlined calls with one caller do not overlap in a full-mode cubin.",
    .explanation =
        "An inlined call has one address range, the hull of its instructions, so interleaved calls "
        "overlap. Inside an overlap a debugger may show the wrong call. No assembler avoids it, so "
        "this is a note, and the other rules accept any call that covers an address.",
    .judge_function = check_overlapping_scopes,
};

}  // namespace plumbline::rules
