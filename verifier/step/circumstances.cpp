#include "step/circumstances.h"

#include <algorithm>

#include "model/availability.h"
#include "ptx/flow.h"
#include "ptx/operands.h"
#include "readers/ptx/ptx_code.h"
#include "support/text.h"

namespace plumbline::step {
namespace {

constexpr size_t kEntriesFollowed = 1000;

/// The step at which the thread last came through the start of an entry; 0 if it never has.
uint64_t time_of_entry(const SourceFrame& frame, const Location& entry) {
  const size_t next = instructions_before(*frame.function, entry.range.begin);
  const std::vector<uint64_t>& visits = frame.machine->visits;
  if (next >= visits.size()) return 0;
  const ptx::Function& code = code_as<PtxCode>(*frame.function)->function();
  if (next == 0) return visits[next];
  const bool is_in_block = std::ranges::any_of(code.labels, [&](const ptx::Label& label) {
    return label.instruction == next && label.text_line < entry.range.begin &&
           label.name.find("BB") != std::string_view::npos;
  });
  const bool comes_from_above = code.instructions[next - 1].mnemonic->text != "bra.uni" ||
                                ptx::jumps_to(code, next - 1, next);
  // After the label of a block the start is on every way in. Before it, it is only on the way from
  // above, if there is one.
  if (is_in_block || !comes_from_above) return visits[next];
  return visits[next - 1] != 0 ? visits[next - 1] + 1 : 0;
}

/// Whether two entries give the same bits, or are both unwritten.
bool hold_the_same(const FrameView& view, const Variable& variable, const Location& one,
                   const Location& other) {
  const Value left = view.value_in(variable, one);
  const Value right = view.value_in(variable, other);
  return left.held && right.held && left.held->bits == right.held->bits &&
         left.held->unwritten == right.held->unwritten;
}

/// The instruction just before the entry, if that writes its register, as where a compiler starts
/// one.
const ptx::RegisterFlow::Write* write_before(const SourceFrame& frame, const Location& entry) {
  const size_t next = instructions_before(*frame.function, entry.range.begin);
  const auto writes = code_as<PtxCode>(*frame.function)->registers().writes(entry.storage.name);
  const auto found =
      std::ranges::find_if(writes, [&](const auto& write) { return write.at + size_t{1} == next; });
  return entry.storage.kind == Storage::Kind::kRegister && found != writes.end() ? &*found
                                                                                 : nullptr;
}

/// The instruction just before `next`, and the jumps to `next`.
std::vector<size_t> ways_into(const ptx::Function& code, size_t next) {
  std::vector<size_t> ways = {next - 1};
  for (size_t index = 0; index < code.instructions.size(); ++index) {
    if (ptx::jumps_to(code, index, next)) ways.push_back(index);
  }
  return ways;
}

/// Whether the entry names no register, the instruction just before it is about its register, or it
/// takes up a value that a variable of its type has there on some way in.
bool is_founded(const SourceFrame& frame, const Variable& own, const Location& entry) {
  const Function& function = *frame.function;
  const size_t next = instructions_before(function, entry.range.begin);
  if (entry.storage.kind != Storage::Kind::kRegister || next == 0) return true;
  const ptx::Function& code = code_as<PtxCode>(function)->function();
  if (std::ranges::count(ptx::parse_operands(code.instructions[next - 1].operands),
                         entry.storage.name, &ptx::Operand::text) > 0)
    return true;
  return std::ranges::any_of(ways_into(code, next), [&](size_t way) {
    return std::ranges::any_of(function.debug.variables, [&](const Variable& variable) {
      const Storage* storage = variable.storage_at(function.instructions[way].begin);
      return variable.type == own.type && storage != nullptr && storage != &entry.storage &&
             storage->name == entry.storage.name;
    });
  });
}

/// A compiler may describe one variable again in each block where it is live, with only the entries
/// that reach that block in the text.
std::vector<const Location*> entries_of_declaration(const Function& function, const Variable& own) {
  std::vector<const Location*> entries;
  entries.reserve(own.locations.size());
  for (const Location& entry : own.locations) entries.push_back(&entry);
  for (const Variable& twin : function.debug.variables) {
    if (&twin == &own || !twin.has_list || twin.name != own.name || twin.line != own.line ||
        twin.call != own.call || twin.type != own.type)
      continue;
    for (const Location& entry : twin.locations) {
      if (entries.size() > kEntriesFollowed) break;
      const auto starts_there = [&](const Location* one) {
        return one->range.begin == entry.range.begin;
      };
      if (std::ranges::none_of(entries, starts_there)) entries.push_back(&entry);
    }
  }
  return entries;
}

bool has_jumped_in(const FrameView& view, const Value& value,
                   const std::function<bool(const FrameView&)>& is_right) {
  const SourceFrame& frame = view.frame();
  const Variable& variable = *value.variable;
  const std::vector<const Location*> entries = entries_of_declaration(*frame.function, variable);
  if (entries.size() > kEntriesFollowed) return false;
  std::vector<std::pair<uint64_t, const Location*>> by_time;
  by_time.reserve(entries.size());
  for (const Location* entry : entries) by_time.emplace_back(time_of_entry(frame, *entry), entry);
  std::ranges::stable_sort(by_time, std::greater(), [](const auto& one) {
    return std::pair(one.first, one.second->range.begin);
  });
  const auto has_shown_value = [&](const Location& entry) {
    return &entry == value.location || hold_the_same(view, variable, entry, *value.location);
  };
  // What the thread found where it jumped in may have been copied on since.
  const auto last_true = std::ranges::find_if(by_time, [&](const auto& one) {
    const auto* write = write_before(frame, *one.second);
    return one.first == 0 || write == nullptr || write->source.empty() ||
           !has_shown_value(*one.second);
  });
  if (last_true == by_time.end() || last_true->first == 0) return false;
  const bool is_known_wrong = is_right(view.assuming(variable, *last_true->second)) ||
                              view.read(value).presence == Presence::kUnwritten;
  if (time_of_entry(frame, *value.location) < last_true->first)
    return is_known_wrong && is_founded(frame, variable, *value.location);
  return is_known_wrong && std::any_of(last_true, by_time.end(), [&](const auto& one) {
           return one.first < last_true->first && has_shown_value(*one.second) &&
                  is_founded(frame, variable, *one.second);
         });
}

bool is_cleared(const FrameView& view, const Variable& variable, const Location& location) {
  const auto [region, address] = view.place_of(view.value_in(variable, location));
  const uint64_t size = size_of(variable.type);
  const auto is_zero = [&](std::string_view bytes) {
    return bytes.substr(address - region->base, size).find_first_not_of('\0') ==
           std::string_view::npos;
  };
  return location.storage.kind == Storage::Kind::kFrame && region != nullptr &&
         region->holds(address, size) && is_zero(region->bytes) && is_zero(region->unwritten);
}

/// Only registers of the class that the variable is in count.
std::set<uint32_t> lines_that_computed(const FrameView& view, const Value& value,
                                       const std::function<bool(const FrameView&)>& is_right) {
  std::set<uint32_t> lines;
  Location elsewhere = *value.location;
  if (elsewhere.storage.kind != Storage::Kind::kRegister) return lines;
  const auto class_of = [](std::string_view name) {
    return name.substr(0, name.find_first_of("0123456789"));
  };
  const SourceFrame& frame = view.frame();
  const std::vector<ptx::Instruction>& code =
      code_as<PtxCode>(*frame.function)->function().instructions;
  for (size_t index = 0; index < std::min(code.size(), frame.machine->visits.size()); ++index) {
    const Instruction& instruction = frame.function->instructions[index];
    const std::string_view result =
        trim(code[index].operands.substr(0, code[index].operands.find(',')));
    if (frame.machine->visits[index] == 0 || !instruction.has_line() ||
        class_of(result) != class_of(value.location->storage.name))
      continue;
    elsewhere.storage.name = result;
    if (is_right(view.assuming(*value.variable, elsewhere)))
      lines.insert(instruction.chain->frame.line);
  }
  return lines;
}

bool is_in_range(const Scope& scope, uint64_t place) {
  return std::ranges::any_of(
      scope.ranges, [&](Range range) { return range.begin <= place && place < range.end; });
}

}  // namespace

void add_circumstances(const FrameView& ptx, const Value& value,
                       const std::optional<RightReading>& last,
                       const std::function<bool(const FrameView&)>& is_right, Discrepancy& seen) {
  if (value.variable == nullptr || value.location == nullptr) return;
  seen.is_cleared = is_cleared(ptx, *value.variable, *value.location);
  seen.has_jumped_in = value.variable->has_list && has_jumped_in(ptx, value, is_right);
  const Scalar shown = ptx.read(value);
  if (last && value.held && shown.presence == Presence::kPresent && shown.bits == last->bits &&
      (value.location == last->location || write_before(ptx.frame(), *value.location) != nullptr)) {
    seen.unchanged_since = last->line;
    seen.computed_on = lines_that_computed(ptx, value, is_right);
  }
}

void add_differences(const SourceFrame& ptx, const Value& right, const SourceFrame& cubin,
                     const Value& wrong, uint64_t late_place, Discrepancy& seen) {
  // ptxas keeps the order of scopes and of entries.
  const std::vector<Scope>& scopes = ptx.function->debug.scopes;
  const std::vector<Scope>& assembled = cubin.function->debug.scopes;
  for (size_t index = 0; scopes.size() == assembled.size() && index < scopes.size(); ++index) {
    const bool covers = is_in_range(assembled[index], cubin.place);
    if (right.variable == nullptr || wrong.presence != Presence::kNoSuchName ||
        covers == is_in_range(scopes[index], ptx.place))
      continue;
    seen.disputed.push_back(scopes[index].hull());
    seen.stops_late = seen.stops_late || covers == is_in_range(scopes[index], late_place);
  }
  if (right.location == nullptr || wrong.variable == nullptr ||
      wrong.presence == Presence::kNoSuchName)
    return;
  const std::vector<Location>& entries = right.variable->locations;
  const size_t own = right.location - entries.data();
  const size_t kept = wrong.variable->locations.size();
  // With none in force, the list may have been cut short.
  const size_t other = wrong.location != nullptr ? wrong.location - wrong.variable->locations.data()
                                                 : std::min(kept, own);
  if (other >= entries.size() || (wrong.location != nullptr && other == own)) return;
  seen.disputed = {entries[own].range, entries[other].range};
  seen.stops_late = wrong.location != nullptr &&
                    right.variable->storage_at(late_place) == &entries[other].storage &&
                    describe(entries[other].storage) == describe(wrong.location->storage);
}

}  // namespace plumbline::step
