#include "limitations/mechanisms.h"

#include <array>

namespace plumbline {
namespace {

constexpr auto kMechanisms = std::to_array<NamedMechanism>({
    {Mechanism::kLinesCounted, "lines-counted",
     "a .loc that stands k lines into inline assembly has the true line plus k"},
    {Mechanism::kCallersDroppedAfterLineZero, "callers-dropped-after-line-zero",
     "the .loc after one of line 0 has the true line and no caller"},
    {Mechanism::kCallersNeverWritten, "callers-never-written",
     "each .loc has the true line and no caller"},
    {Mechanism::kMiddleFramesDropped, "middle-frames-dropped",
     "a location whose call sites nest in the callee keeps its innermost and outermost frames"},
    {Mechanism::kNamedAfterKernel, "named-after-kernel",
     "a frame has the kernel's name, if its helper has code of its own"},
    {Mechanism::kLatestCaller, "latest-caller",
     "a call inside a helper goes on as the latest use of its position"},
    {Mechanism::kCallShadowed, "call-shadowed",
     "a call appears twice, where a counted line of assembly has its position"},
    {Mechanism::kRowOmitted, "row-omitted",
     "code with the line number of the row before it has that row"},
    {Mechanism::kCallRowOmitted, "call-row-omitted",
     "a frame with the line number of the call that was just written has that call's row; at a "
     "later use, that row may be written again"},
    {Mechanism::kFirstUseOfCall, "first-use-of-call",
     "where calls that are written together have one line twice, the inner goes on as the "
     "outer"},
    {Mechanism::kNameKept, "name-kept",
     "a row with the context of the row before it has that row's name"},
    {Mechanism::kFileKept, "file-kept",
     "a call with the context of the row before it has that row's file, and so have the rows after "
     "it until the true file changes"},
    {Mechanism::kEntryRowRepeated, "entry-row-repeated",
     "after a first row that is written twice, each context names the row before its call; at the "
     "start of a section that row has no caller"},
    {Mechanism::kCombination, "combination",
     "two or more mechanisms that are in force change the positions of one chain of a cubin"},
});
static_assert(kMechanisms.size() == static_cast<size_t>(Mechanism::kCombination) + 1);

}  // namespace

std::span<const NamedMechanism> all_mechanisms() {
  return kMechanisms;
}

}  // namespace plumbline
