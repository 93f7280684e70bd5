#include "links/ptxas_rows.h"

#include <utility>

#include "model/compare.h"

namespace plumbline {
namespace {

/// Frames that follow each other with one line number.
struct SameLineFrames {
  const Chain* first = nullptr;
  const Chain* last = nullptr;
  size_t count = 1;
  /// They have one file too, as the calls of a recursive template do.
  bool is_one_position = true;

  explicit SameLineFrames(const Chain& chain) : first(&chain), last(&chain) {
    for (; last->caller != nullptr && last->caller->frame.line == chain.frame.line; ++count) {
      last = last->caller;
      is_one_position = is_one_position && same_file(last->frame, chain.frame);
    }
  }

  /// Whether these are `whole` with some left out. The outermost stays, as its row came first.
  bool are_part_of(const SameLineFrames& whole) const {
    const Chain* wanted = first;
    for (const Chain* rest = whole.first; rest != whole.last && wanted != last;
         rest = rest->caller) {
      if (same_position(wanted->frame, rest->frame)) wanted = wanted->caller;
    }
    return wanted == last && same_position(last->frame, whole.last->frame);
  }

  /// PTX names a caller by its position, and so cannot say how often one repeats.
  bool repeat_as(const SameLineFrames& other) const {
    return count > 1 && other.count > 1 && is_one_position && other.is_one_position &&
           same_position(first->frame, other.first->frame);
  }
};

}  // namespace

void PtxasRows::add(const Chain* row) {
  const Chain* before = std::exchange(last_, row);
  // A call's row is written just before the first row inside it.
  for (; row != nullptr && row->caller != nullptr && before != nullptr; row = row->caller) {
    if (row->caller == before) previous_rows_.insert(before);
  }
}

RowFault PtxasRows::compare(const Chain* seen, const Chain& truth, bool starts_row,
                            bool is_bare) const {
  if (seen == nullptr || seen->frame.line != truth.frame.line) return RowFault::kUnexplained;
  if (is_bare ? same_position(seen->frame, truth.frame) : same_positions(seen, &truth))
    return RowFault::kNone;
  const RowFault otherwise = starts_row ? RowFault::kUnexplained : RowFault::kRowOmitted;
  if (is_bare) return otherwise;

  RowFault fault = RowFault::kNone;
  const Chain* whole = &truth;
  while (seen != nullptr && whole != nullptr && seen->frame.line == whole->frame.line) {
    const SameLineFrames ours(*seen);
    const SameLineFrames theirs(*whole);
    const bool repeats = ours.repeat_as(theirs);
    if (!repeats && ours.count != theirs.count) fault = RowFault::kFramesMerged;
    const bool ends_alike = (ours.last->caller == nullptr) == (theirs.last->caller == nullptr);
    const bool goes_on = (repeats || ours.are_part_of(theirs)) && ends_alike &&
                         (ours.last->caller == nullptr ||
                          ours.last->caller->frame.line == theirs.last->caller->frame.line);
    if (!goes_on) {
      // A call that got no row of its own is inlined into whichever row had its line number.
      const bool is_call = whole != &truth || ours.count > 1;
      const bool is_predicted = is_call && previous_rows_.contains(ours.last);
      return starts_row && is_predicted ? RowFault::kFramesMerged : otherwise;
    }
    seen = ours.last->caller;
    whole = theirs.last->caller;
  }
  return fault;
}

}  // namespace plumbline
