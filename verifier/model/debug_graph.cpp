#include "model/debug_graph.h"

#include <algorithm>

namespace plumbline {

Range Scope::hull() const {
  if (ranges.empty()) return {};
  return {std::ranges::min(ranges, {}, &Range::begin).begin,
          std::ranges::max(ranges, {}, &Range::end).end};
}

CallIndex::CallIndex(const std::vector<Scope>& scopes) {
  std::vector<Range> ranges;
  for (size_t index = 0; index < scopes.size(); ++index) {
    if (!scopes[index].is_inlined_call()) continue;
    ranges.insert(ranges.end(), scopes[index].ranges.begin(), scopes[index].ranges.end());
    owners_.resize(ranges.size(), index);
  }
  ranges_ = IntervalIndex(ranges);
}

std::vector<size_t> CallIndex::overlapping(Range wanted) const {
  std::vector<size_t> found = ranges_.overlapping(wanted);
  for (size_t& index : found) index = owners_[index];
  found.erase(std::ranges::unique(found).begin(), found.end());
  return found;
}

std::vector<std::reference_wrapper<const Scope>> DebugGraph::inlined_calls() const {
  std::vector<std::reference_wrapper<const Scope>> calls;
  if (has_bare_rows)
    std::ranges::copy_if(scopes, std::back_inserter(calls), &Scope::is_inlined_call);
  return calls;
}

bool DebugGraph::has_inlined_calls() const {
  return has_bare_rows && std::ranges::any_of(scopes, &Scope::is_inlined_call);
}

std::vector<const Variable*> DebugGraph::parameters() const {
  std::vector<const Variable*> own;
  for (const Variable& variable : variables) {
    if (variable.argument != 0 && variable.owner == subprogram && !variable.call)
      own.push_back(&variable);
  }
  std::ranges::stable_sort(own, {}, &Variable::argument);
  return own;
}

}  // namespace plumbline
