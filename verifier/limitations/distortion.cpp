#include "limitations/distortion.h"

#include "model/compare.h"
#include "support/text.h"

namespace plumbline {

bool omits_only_same_line_frames(const Chain* seen, const Chain* whole) {
  for (; seen != nullptr && whole != nullptr; whole = whole->caller) {
    const Chain* caller = whole->caller;
    const bool may_go =
        caller != nullptr && caller->frame.line == whole->frame.line && depth(whole) > depth(seen);
    const bool is_there = same_position(seen->frame, whole->frame);
    if (may_go && (!is_there || same_position(seen->frame, caller->frame))) continue;
    if (!is_there) return false;
    seen = seen->caller;
  }
  return seen == nullptr && whole == nullptr;
}

bool is_line_of_assembly(const Evidence& evidence, const Frame& seen, const Instruction& origin) {
  const PredicateArguments& arguments = evidence.arguments;
  return contains(arguments.offsets, seen.line - origin.chain->frame.line) &&
         contains(arguments.operations, origin.op) && same_file(seen, origin.chain->frame);
}

}  // namespace plumbline
