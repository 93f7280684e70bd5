#include "model/availability.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace plumbline {
namespace {

bool holds_place(Range range, uint64_t place) {
  return range.begin <= place && place < range.end;
}

Range overlap_of(Range left, Range right) {
  return {std::max(left.begin, right.begin), std::min(left.end, right.end)};
}

bool needs_map(const Function& function, const Storage& storage) {
  return capabilities(function).addresses && storage.names_register();
}

std::span<const RegisterPlace> places_of(const Function& function, const Storage& storage) {
  return std::ranges::equal_range(function.debug.register_map, key_of_register(storage.name), {},
                                  &RegisterPlace::key);
}

/// Rising, and apart.
std::vector<Range> merged(std::vector<Range> ranges) {
  std::ranges::sort(ranges, {}, &Range::begin);
  std::vector<Range> apart;
  for (const Range& range : ranges) {
    if (range.is_empty()) continue;
    if (apart.empty() || apart.back().end < range.begin) apart.push_back(range);
    apart.back().end = std::max(apart.back().end, range.end);
  }
  return apart;
}

std::vector<Range> located_ranges(const Function& function, const Variable& variable) {
  std::vector<Range> ranges;
  for (const Location& location : variable.locations) {
    if (location.storage.kind == Storage::Kind::kMalformed) continue;
    if (!needs_map(function, location.storage)) {
      ranges.push_back(location.range);
      continue;
    }
    for (const RegisterPlace& place : places_of(function, location.storage))
      ranges.push_back(overlap_of(place.range, location.range));
  }
  return merged(std::move(ranges));
}

size_t instructions_in(const Function& function, Range range) {
  if (range.is_empty()) return 0;
  return instructions_before(function, range.end) - instructions_before(function, range.begin);
}

}  // namespace

uint64_t instructions_before(const Function& function, uint64_t place) {
  if (capabilities(function).addresses)
    return (std::max(place, function.begin) - function.begin) / kInstructionSize;
  return std::ranges::lower_bound(function.instructions, place, {}, &Instruction::begin) -
         function.instructions.begin();
}

std::vector<Range> ranges_of_scope(const Function& function, std::optional<uint32_t> scope) {
  for (; scope; scope = function.debug.scopes[*scope].parent) {
    const std::vector<Range>& ranges = function.debug.scopes[*scope].ranges;
    if (!ranges.empty() || !function.debug.has_bare_rows) return merged(ranges);
  }
  return {{function.begin, function.end}};
}

bool has_code_in_scope(const Function& function, const Variable& variable) {
  return !ranges_of_scope(function, variable.scope).empty();
}

bool is_in_scope(const Function& function, const Variable& variable, uint64_t place) {
  return std::ranges::any_of(ranges_of_scope(function, variable.scope),
                             [&](Range range) { return holds_place(range, place); });
}

bool is_mapped(const Function& function, const Storage& storage, uint64_t place) {
  return !needs_map(function, storage) ||
         std::ranges::any_of(places_of(function, storage), [&](const RegisterPlace& one) {
           return holds_place(one.range, place);
         });
}

bool is_available(const Function& function, const Variable& variable, uint64_t place) {
  const Storage* storage = variable.storage_at(place);
  return storage != nullptr && storage->kind != Storage::Kind::kMalformed &&
         is_mapped(function, *storage, place);
}

VariableCoverage coverage_of(const Function& function, const Variable& variable) {
  VariableCoverage coverage;
  const std::vector<Range> located = located_ranges(function, variable);
  for (const Range& whole : ranges_of_scope(function, variable.scope)) {
    const Range range = overlap_of(whole, {function.begin, function.end});
    coverage.in_scope += instructions_in(function, range);
    for (auto part = std::ranges::upper_bound(located, range.begin, {}, &Range::end);
         part != located.end() && part->begin < range.end; ++part)
      coverage.covered += instructions_in(function, overlap_of(range, *part));
  }
  return coverage;
}

std::vector<Stop> stops_of(const Function& function) {
  const std::vector<Instruction>& code = function.instructions;
  std::vector<std::optional<uint32_t>> calls(code.size());
  for (uint32_t index = 0; index < function.debug.scopes.size(); ++index) {
    const Scope& scope = function.debug.scopes[index];
    if (!scope.is_inlined_call()) continue;
    for (const Range& range : scope.ranges) {
      for (auto one = std::ranges::lower_bound(code, range.begin, {}, &Instruction::begin);
           one != code.end() && one->begin < range.end; ++one)
        calls[one - code.begin()] = index;
    }
  }
  std::vector<Stop> stops;
  std::set<std::tuple<const SourcePath*, uint32_t, std::optional<uint32_t>>> seen;
  for (size_t index = 0; index < code.size(); ++index) {
    if (!code[index].has_line()) continue;
    const Frame& row = code[index].chain->frame;
    if (seen.emplace(row.file, row.line, calls[index]).second)
      stops.push_back({code[index].begin, row.file, row.line, calls[index]});
  }
  return stops;
}

std::vector<Stop> stops_in_scope(const Function& function, const Variable& variable,
                                 std::span<const Stop> stops) {
  std::vector<Stop> found;
  for (const Range& range : ranges_of_scope(function, variable.scope)) {
    for (auto stop = std::ranges::lower_bound(stops, range.begin, {}, &Stop::place);
         stop != stops.end() && stop->place < range.end; ++stop) {
      if (stop->call == variable.call) found.push_back(*stop);
    }
  }
  return found;
}

}  // namespace plumbline
