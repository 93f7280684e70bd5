#include "step/jumps.h"

#include <algorithm>

#include "model/availability.h"
#include "readers/ptx/ptx_code.h"

namespace plumbline::step {
namespace {

/// The step at which the thread last came through the start of an entry; 0 if it never has.
uint64_t time_of_entry(const SourceFrame& frame, const Location& entry) {
  const size_t next = instructions_before(*frame.function, entry.range.begin);
  const std::vector<uint64_t>& visits = frame.machine->visits;
  if (next >= visits.size()) return 0;
  // After the label of a block the start is on every way in. Before it, only on the way from above.
  const bool is_in_block = std::ranges::any_of(
      code_as<PtxCode>(*frame.function)->function().labels, [&](const ptx::Label& label) {
        return label.instruction == next && label.text_line < entry.range.begin &&
               label.name.find("BB") != std::string_view::npos;
      });
  if (is_in_block || next == 0) return visits[next];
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

}  // namespace

bool has_jumped_in(const FrameView& view, const Value& value,
                   const std::function<bool(const FrameView&)>& is_right) {
  if (value.variable == nullptr || value.location == nullptr || !value.variable->has_list)
    return false;
  const Variable& variable = *value.variable;
  std::optional<uint64_t> right_since;
  for (const Location& entry : variable.locations) {
    const uint64_t time = time_of_entry(view.frame(), entry);
    if (time != 0 && time >= right_since && is_right(view.assuming(variable, entry)))
      right_since = time;
  }
  // An entry that was jumped into may have been copied on since.
  return right_since && std::ranges::any_of(variable.locations, [&](const Location& entry) {
           return time_of_entry(view.frame(), entry) < right_since &&
                  (&entry == value.location ||
                   hold_the_same(view, variable, entry, *value.location));
         });
}

}  // namespace plumbline::step
