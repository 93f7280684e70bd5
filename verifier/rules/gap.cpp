#include "rules/gap.h"

#include <algorithm>
#include <array>

namespace plumbline {
namespace {

constexpr bool kClosable = true;
constexpr bool kInherent = false;

constexpr auto kGapKinds = std::to_array<GapKind>({
    {"rule-off", Severity::kNote, kClosable, "`[rules]` turns a rule off."},
    {"left-out", Severity::kNote, kClosable, "--arch or --kernel leaves code out."},
    {"source-excluded", Severity::kNote, kClosable,
     "--exclude leaves out the findings in some sources."},
    {"no-gpu-code", Severity::kWarning, kClosable, "One of the files holds no GPU code."},
    {"image-unreadable", Severity::kNote, kClosable,
     "A container holds code that cannot be read, such as LTO IR. Check what is linked from it."},
    {"toolkit-code", Severity::kNote, kInherent,
     "NVIDIA's device runtime is linked in, and has no locations."},
    {"folder-passed-over", Severity::kNote, kClosable,
     "A Python or conda environment lies in a folder. It is checked only if it is named."},
    {"link-not-followed", Severity::kNote, kInherent,
     "A link in a folder loops, or leads to nothing."},
    {"entry-unfinished", Severity::kNote, kInherent,
     "A compiler is still writing an entry of its cache, or broke off."},
    {"entry-stale", Severity::kWarning, kClosable,
     "An entry of a cache does not fit its recorded hash, so its owner would not use it."},
    {"entry-unlocated", Severity::kWarning, kClosable,
     "An entry of a cache of Warp, CuPy or the CuTe DSL has no debug information, which is their "
     "default. With --mode it is an error."},
    {"cubin-not-given", Severity::kNote, kClosable,
     "There is neither a cubin nor a --toolchain to make one."},
    {"cubin-not-assembled", Severity::kNote, kClosable, "The assembler refused the bytecode."},
    {"nothing-to-assemble", Severity::kWarning, kClosable,
     "A build in a triage has only cubins, so no other toolchain can make it again."},
    {"earlier-stage-not-given", Severity::kNote, kClosable,
     "What a function was made from was not given, or has no locations.", Need::kEarlierStage},
    {"earlier-stage-hidden", Severity::kNote, kInherent,
     "nvcc and NVRTC write no LLVM IR to compare their PTX with.", Need::kEarlierStage},
    {"ptx-not-given", Severity::kNote, kClosable,
     "A cubin's PTX was not given, so its rows have no links.", Need::kPtx},
    {"callee-not-given", Severity::kNote, kClosable,
     "No file defines a callee that was inlined, so its chains are taken on trust."},
    {"version-unknown", Severity::kNote, kClosable,
     "A cubin does not name its ptxas, so no limitation of that applies."},
    {"source-missing", Severity::kNote, kClosable, "A source was not found, or cannot be read.",
     Need::kSources},
    {"source-root-unused", Severity::kWarning, kClosable,
     "Sources are missing, and none was found under --source-root.", Need::kSources},
    {"unit-unlocated", Severity::kNote, kClosable,
     "A unit of device functions has no debug information."},
    {"mode-unchecked", Severity::kWarning, kClosable,
     "A mode was asked for, and a unit of device functions has no debug information."},
    {"routine-unlocated", Severity::kNote, kInherent,
     "A function beside located ones has no locations, as the routines that tools add have none."},
    {"origin-unlocated", Severity::kNote, kInherent,
     "A write, a trap or inline assembly may come from code with no line, and so may have any."},
    {"instruction-unknown", Severity::kNote, kInherent,
     "An opcode or a directive is not known, and counts as no access, call or trap."},
    {"no-links", Severity::kNote, kInherent,
     "The tools did not record where each instruction came from.", Need::kPtx},
    {"no-operation-map", Severity::kNote, kInherent,
     "A cubin does not map its instructions to the bytecode's operations."},
    {"no-columns", Severity::kNote, kInherent, "A cubin's rows have no columns."},
    {"no-dies", Severity::kNote, kInherent, "--cross-check found no DIEs to read."},
    {"type-not-declared", Severity::kNote, kInherent,
     "A function has parameters, and a debug type that lists none to compare them with."},
    {"no-variables", Severity::kNote, kInherent,
     "A build in full mode describes no variable at all, as those of tileiras do not.",
     Need::kVariables},
    {"variables-not-values", Severity::kNote, kInherent,
     "Triton's variables are temporaries of its lowering, and not values of the program. Only that "
     "its parameters are described is checked."},
    {"expression-unknown", Severity::kNote, kInherent,
     "A variable's location is computed, or in pieces, so only its form is checked."},
    {"variables-optimised", Severity::kNote, kInherent,
     "An optimiser has run, which may rightly drop a variable or its location."},
    {"one-run", Severity::kNote, kInherent,
     "`step` tests the given inputs in one thread. It runs the PTX, and trusts the register map of "
     "ptxas for the machine code."},
    {"stop-left-out", Severity::kNote, kInherent,
     "An oracle cannot pair the stops on a line with its own: it heads a loop, or is reached "
     "another number of times."},
    {"search-cut-short", Severity::kNote, kInherent,
     "A function is so large that a search was stopped: for the limitations of its later errors, "
     "or for values across its jumps."},
    {"kernel-not-in-manifest", Severity::kNote, kClosable, "The manifest does not name a kernel."},
    {"promise-not-carried", Severity::kNote, kInherent,
     "One stage cannot show what the manifest promises."},
    {"promise-waived", Severity::kNote, kInherent, "A limitation waives a promise at one stage."},
    {"promise-unchecked", Severity::kWarning, kClosable,
     "A promise was not checked, though the files should have allowed it."},
    {"snapshot-lapsed", Severity::kWarning, kClosable,
     "The code has changed since the snapshot, which so no longer pins each location."},
    {"source-reformatted", Severity::kNote, kClosable,
     "The code of an anchor is now spaced or wrapped otherwise, so its columns are not checked, "
     "and "
     "any of its lines will do."},
    {"expectation-out-of-reach", Severity::kNote, kClosable,
     "The manifest expects a finding in a kernel or a stage that is not part of the check."},
    {"unnamed", Severity::kNote, kClosable, "The report is from a release that gave gaps no ids."},
});
static_assert(kGapKinds.size() == static_cast<size_t>(Gap::kUnnamed) + 1);

}  // namespace

std::span<const GapKind> all_gap_kinds() {
  return kGapKinds;
}

const GapKind& kind_of(Gap gap) {
  return kGapKinds.at(static_cast<size_t>(gap));
}

const GapKind* find_gap_kind(std::string_view id) {
  const auto* found = std::ranges::find(kGapKinds, id, &GapKind::id);
  return found != kGapKinds.end() ? found : nullptr;
}

}  // namespace plumbline
