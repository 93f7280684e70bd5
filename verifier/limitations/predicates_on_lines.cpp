// Faults that change a line or a file, and faults of the input.
#include <algorithm>
#include <array>

#include "limitations/distortion.h"
#include "model/compare.h"
#include "rules/by_file.h"
#include "support/text.h"

namespace plumbline {
namespace {

bool is_printed_module(const SourcePath& file) {
  constexpr size_t kHashDigits = 64;
  const std::string_view name = base_name(file.text);
  return is_tile_ir_listing(name) && name.size() == kTileIrListingPrefix.size() + kHashDigits;
}

bool kernel_in_printed_module(const Evidence& evidence) {
  const Function& function = evidence.subject.function;
  const Finding& finding = evidence.finding;
  const auto is_printed = [](const Instruction& instruction) {
    return instruction.chain != nullptr && instruction.chain->caller == nullptr &&
           is_printed_module(*instruction.chain->frame.file);
  };
  // With the bytecode, other rules judge the remaining rows. Without it nothing would.
  const auto is_prologue = [&](const Instruction& instruction) {
    return instruction.chain == function.instructions.front().chain;
  };
  if (evidence.subject.legal_chains == nullptr &&
      !std::ranges::all_of(function.instructions, [&](const Instruction& instruction) {
        return is_printed(instruction) || is_prologue(instruction);
      })) {
    return false;
  }
  if (finding.is_absence()) return std::ranges::any_of(function.instructions, is_printed);
  return !finding.instructions.empty() &&
         std::ranges::all_of(finding.instructions, [&](const Instruction* instruction) {
           return is_printed(*instruction);
         });
}

/// Every ptxas drops a caller on its own caller's line, so that must not hide this fault.
bool line_after_operation(const Evidence& evidence, const Observation& seen,
                          const Instruction& origin) {
  return is_line_of_assembly(evidence, seen.chain.frame, origin) &&
         (seen.is_row || omits_only_same_line_frames(seen.chain.caller, origin.chain->caller));
}

/// Alone, a cubin's operation map still shows which rows are those of the operations.
bool spreads_operation(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  if (!finding.is_against_source) return shows<line_after_operation, is_named_operation>(evidence);
  const Function& function = evidence.subject.function;
  return !finding.instructions.empty() &&
         std::ranges::all_of(finding.instructions, [&](const Instruction* instruction) {
           const std::optional<uint32_t> mapped = instruction->mapped_operation();
           return finding.actual == *instruction->chain && mapped &&
                  contains(evidence.arguments.operations,
                           function.code->listed_operations()[*mapped]);
         });
}

/// libdevice reduces the argument of these with assembly of three lines.
uint32_t lines_of_assembly_in(const Instruction& origin) {
  constexpr auto kReducing =
      std::to_array<std::string_view>({"__nv_cosf", "__nv_sinf", "__nv_tanf"});
  return contains(kReducing, origin.callee()) ? 3 : origin.assembly_lines();
}

bool has_several_lines(const Evidence& /*evidence*/, const Instruction& origin) {
  return lines_of_assembly_in(origin) > 1;
}

bool line_in_assembly(const Evidence& /*evidence*/, const Observation& seen,
                      const Instruction& origin) {
  const Frame& start = origin.chain->frame;
  const Frame& frame = seen.chain.frame;
  return same_file(frame, start) && start.line < frame.line &&
         frame.line - start.line < lines_of_assembly_in(origin) &&
         (!frame.column || frame.column == start.column) &&
         (seen.is_row || omits_only_same_line_frames(seen.chain.caller, origin.chain->caller));
}

/// Alone, PTX still shows which locations were written inside assembly.
bool counts_lines_of_assembly(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  if (finding.discrepancy != nullptr) return finding.discrepancy->stops_in_assembly;
  if (!finding.is_against_source) return shows<line_in_assembly, has_several_lines>(evidence);
  return !finding.instructions.empty() &&
         std::ranges::all_of(finding.instructions, [&](const Instruction* instruction) {
           return finding.actual == *instruction->chain && instruction->lines_into_assembly() != 0;
         });
}

/// Whether the kernel's own code, with no caller, has a row in this file.
bool has_own_row_in(const Function& function, const Frame& frame) {
  return std::ranges::any_of(function.instructions, [&](const Instruction& instruction) {
    return instruction.chain != nullptr && !instruction.is_inlined() &&
           instruction.chain->frame.file == frame.file;
  });
}

bool only_last_file_differs(const Evidence& evidence, const Observation& seen,
                            const Instruction& origin) {
  const Frame& last = outermost(seen.chain);
  const Frame& truth = outermost(*origin.chain);
  if (seen.chain.caller == nullptr || !same_position(seen.chain.frame, origin.chain->frame) ||
      last.line != truth.line || same_file(last, truth) ||
      !has_own_row_in(evidence.subject.function, last))
    return false;
  LocationPool pool;
  std::vector<const Frame*> frames = frames_of(&seen.chain);
  frames.back() = &truth;
  const Chain* repaired = nullptr;
  for (size_t left = frames.size(); left > 0; --left)
    repaired = pool.chain(*frames[left - 1], repaired);
  const LegalChains* legal_chains = evidence.subject.legal_chains;
  return same_positions(repaired, origin.chain) ||
         (legal_chains != nullptr && legal_chains->allows(*repaired));
}

/// Whether the first row under `call` follows one with the callers and the file of that call.
bool follows_row_in_its_file(const Function& function, const Chain& call) {
  const Chain* before = nullptr;
  for (const Instruction& one : function.instructions) {
    for (const Chain* rest = one.is_inlined() ? one.chain->caller : nullptr; rest != nullptr;
         rest = rest->caller) {
      if (*rest == call)
        return before != nullptr && before->caller == call.caller &&
               before->frame.file == call.frame.file;
    }
    before = one.chain;
  }
  return false;
}

/// The frames from such a call inwards have its file too.
bool is_under_call_with_kept_file(const Function& function, const Chain& chain) {
  for (const Chain* call = &chain; call->caller != nullptr && call->frame.file == chain.frame.file;
       call = call->caller) {
    if (follows_row_in_its_file(function, *call)) return true;
  }
  return false;
}

bool call_keeps_file(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  if (!finding.is_against_source) return shows_on_own_line<only_last_file_differs>(evidence);
  const Function& function = evidence.subject.function;
  if (finding.actual && finding.actual->caller != nullptr && !finding.instructions.empty())
    return capabilities(function).addresses &&
           is_under_call_with_kept_file(function, *finding.actual);
  const Chain* entry = function.instructions.front().chain;
  return finding.actual && finding.actual->caller == nullptr && entry != nullptr &&
         finding.actual->frame.file != entry->frame.file &&
         has_own_row_in(function, finding.actual->frame) && !finding.instructions.empty() &&
         std::ranges::all_of(finding.instructions, &Instruction::is_inlined);
}

bool is_at(const Observation& seen, const Chain* chain) {
  return chain != nullptr && (seen.is_row ? same_position(seen.chain.frame, chain->frame)
                                          : same_positions(&seen.chain, chain));
}

bool is_scatter(const Evidence& /*evidence*/, const Instruction& origin) {
  return origin.op == "store_ptr_tko";
}

/// Whether a store through pointers that comes after the operation `trigger` has an earlier row.
bool scatter_inherits_row_after(std::string_view trigger, const Evidence& evidence,
                                const Observation& seen, const Instruction& origin) {
  const LegalChains* legal_chains = evidence.subject.legal_chains;
  if (legal_chains == nullptr || !is_scatter(evidence, origin) || is_at(seen, origin.chain))
    return false;
  bool has_trigger = false;
  bool is_earlier_row = is_at(seen, legal_chains->earlier().debug.location);
  for (const Instruction& before : legal_chains->earlier().instructions) {
    if (before.op == origin.op && before.chain == origin.chain) break;
    has_trigger = has_trigger || before.op == trigger;
    is_earlier_row =
        is_earlier_row || (before.effect() != InstructionKind::kWrite && is_at(seen, before.chain));
  }
  return has_trigger && is_earlier_row;
}

bool scatter_inherits_row(const Evidence& evidence, const Observation& seen,
                          const Instruction& origin) {
  return scatter_inherits_row_after("mmaf", evidence, seen, origin);
}

bool converted_scatter_inherits_row(const Evidence& evidence, const Observation& seen,
                                    const Instruction& origin) {
  return scatter_inherits_row_after("ftof", evidence, seen, origin);
}

/// The definition line, or the line of a call in a loop. A stage that has lost its lines has those
/// too, so the store must have kept its place in another copy.
bool is_stray_copy(const FunctionSubject& subject, const Observation& seen,
                   const Instruction& origin) {
  const auto is_its_call = [&](const Instruction& other) {
    return other.is_in_loop() && other.is_inlined() && is_at(seen, other.chain->caller);
  };
  const auto is_in_place = [&](const Instruction* write) {
    return write->chain != nullptr &&
           is_at({*write->chain, write, subject.function.debug.has_bare_rows}, origin.chain);
  };
  return (is_at(seen, subject.earlier->debug.location) ||
          std::ranges::any_of(subject.earlier->instructions, is_its_call)) &&
         std::ranges::any_of(effect_instructions(subject.function, InstructionKind::kWrite),
                             is_in_place);
}

bool has_chain_of_its_loop(const Evidence& evidence, const Observation& seen,
                           const Instruction& origin) {
  const Function* earlier = evidence.subject.earlier;
  if (earlier == nullptr || !origin.is_in_loop() || origin.kind != InstructionKind::kStore ||
      is_at(seen, origin.chain))
    return false;
  if (is_stray_copy(evidence.subject, seen, origin)) return true;
  return std::ranges::any_of(earlier->instructions, [&](const Instruction& other) {
    if (!other.is_in_loop() || other.effect() != InstructionKind::kOther ||
        !is_at(seen, other.chain))
      return false;
    const Chain* call = origin.chain;
    while (call != nullptr && call->caller != other.chain->caller) call = call->caller;
    return call != nullptr;
  });
}

/// The operations of the helpers, if they do no more than multiply, add and subtract. Else none.
std::vector<std::string_view> scaling_of_helpers(const Evidence& evidence) {
  constexpr auto kScaling =
      std::to_array<std::string_view>({"broadcast", "mulf", "reshape", "constant", "addf", "subf"});
  const Function* earlier = evidence.subject.earlier;
  if (earlier == nullptr) return {};
  std::vector<std::string_view> inlined;
  for (const Instruction& instruction : earlier->instructions) {
    if (!instruction.is_inlined()) continue;
    if (!contains(kScaling, instruction.op)) return {};
    add_once(inlined, instruction.op);
  }
  return inlined;
}

bool helpers_only_scale(const Evidence& evidence) {
  const std::vector<std::string_view> inlined = scaling_of_helpers(evidence);
  return contains(inlined, "broadcast") && contains(inlined, "mulf");
}

bool helpers_only_scale_for_scan(const Evidence& evidence) {
  return contains(scaling_of_helpers(evidence), "mulf") &&
         std::ranges::count(evidence.subject.earlier->instructions, "scan", &Instruction::op) > 0;
}

bool input_has_no_locations(const Evidence& evidence) {
  const Function* earlier = evidence.subject.earlier;
  return earlier != nullptr && earlier->debug.mode == Mode::kNone;
}

bool input_has_empty_file_name(const Evidence& evidence) {
  const Function* earlier = evidence.subject.earlier;
  const std::vector<const Instruction*>& instructions = evidence.finding.instructions;
  return earlier != nullptr && !instructions.empty() &&
         std::ranges::all_of(instructions, [&](const Instruction* instruction) {
           return instruction->chain != nullptr &&
                  std::ranges::any_of(earlier->instructions, [&](const Instruction& origin) {
                    return origin.chain != nullptr && origin.chain->frame.file->text.empty() &&
                           origin.chain->frame.line == instruction->chain->frame.line;
                  });
         });
}

bool several_compile_units(const Artifact& input) {
  return input.compile_units > 1;
}

constexpr auto kLinePredicates = std::to_array<Predicate>({
    {.name = "kernel-in-printed-module",
     .description = "the code at fault is in the file tile-ir-<64 hex digits>, or a chain is "
                    "absent from a kernel that has such code",
     .holds = kernel_in_printed_module},
    {.name = "line-after-operation",
     .description =
         "the same file and callers as one of the operations, and its line plus one of the offsets",
     .holds = spreads_operation,
     .takes_lines = true},
    {.name = "line-in-assembly",
     .description =
         "the column and callers of inline assembly in the LLVM IR, or of a call of "
         "libdevice's sinf, cosf or tanf, and a later line, "
         "by less than the assembly has lines; in a run, a breakpoint that lies in such assembly",
     .holds = counts_lines_of_assembly},
    {.name = "call-keeps-file",
     .description = "the chain is right but for the file of its outermost call, which is that of "
                    "other code of the function itself; or, in a cubin alone, it is under a call "
                    "that has the callers and the file of the row before",
     .holds = call_keeps_file},
    {.name = "scatter-inherits-row",
     .description = "a store through pointers comes after an mma, and has the chain of an earlier "
                    "operation that does not write, or the definition line",
     .holds = shows<scatter_inherits_row, is_scatter>},
    {.name = "converted-scatter-inherits-row",
     .description = "a store through pointers comes after a conversion of floats, and has the "
                    "chain of an earlier operation that does not write, or the definition line",
     .holds = shows<converted_scatter_inherits_row, is_scatter>},
    {.name = "chain-of-loop",
     .description =
         "a store in a loop has the chain of a loop, or of other code in one, in the same call; "
         "or, beside a copy that is in its place, the definition line or a call in a loop",
     .holds = shows<has_chain_of_its_loop>},
    {.name = "helpers-only-scale",
     .description = "the helpers multiply by a value that they broadcast, and otherwise at most "
                    "add and subtract",
     .holds = helpers_only_scale},
    {.name = "helpers-only-scale-for-scan",
     .description =
         "the kernel has a scan, and its helpers multiply, and otherwise at most add and subtract",
     .holds = helpers_only_scale_for_scan},
    {.name = "input-has-no-locations",
     .description = "the kernel has no location in the bytecode",
     .holds = input_has_no_locations},
    {.name = "input-has-empty-file-name",
     .description =
         "each row at fault has the line of a location whose file name is empty in the bytecode",
     .holds = input_has_empty_file_name},
    {.name = "several-compile-units",
     .description = "the bytecode has more than one compile unit",
     .holds_for_input = several_compile_units},
});

}  // namespace

std::span<const Predicate> predicates_on_lines() {
  return kLinePredicates;
}

}  // namespace plumbline
