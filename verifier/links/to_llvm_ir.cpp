// From PTX to LLVM IR. LLVM records no origins, so each link lists all that could be one.
#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "links/links.h"
#include "model/compare.h"
#include "support/search_budget.h"
#include "support/text.h"

namespace plumbline {
namespace {

/// What an instruction of PTX shows of its origin.
struct Trace {
  enum class Sort : uint8_t { kAssembly, kCall, kBarrier, kAccess };

  Sort sort = Sort::kAccess;
  /// The mnemonics or the callee.
  std::string text;
  InstructionKind kind = InstructionKind::kOther;
  ParameterSet address = 0;

  auto operator<=>(const Trace&) const = default;
};

bool is_access(InstructionKind kind) {
  return kind >= InstructionKind::kLoad && kind <= InstructionKind::kAtomic;
}

/// An atomic may become a loop with a load, or a plain store. An intrinsic may copy.
bool may_become(const Instruction& origin, InstructionKind kind) {
  if (!is_access(origin.kind) || origin.is_inline_assembly()) return false;
  return origin.kind == kind || origin.kind == InstructionKind::kAtomic ||
         origin.op.starts_with("llvm.");
}

class IrLinker {
 public:
  IrLinker(const Function& ptx, const Function& ir)
      : ptx_(ptx), ir_(ir), pointers_(ptx.is_kernel ? ir.code->pointer_parameters() : 0) {}

  Links link() && {
    for (const Instruction& instruction : ptx_.instructions) {
      const bool is_own_piece = instruction.is_inline_assembly();
      if (!is_own_piece && instruction.kind == InstructionKind::kOther && !instruction.is_barrier())
        continue;
      const std::span<const Instruction> origins = origins_of(trace_of(instruction));
      if (origins.empty() || (!is_own_piece && may_be_hoisted(instruction, origins))) continue;
      links_.all.push_back({&instruction,
                            {instruction.begin, instruction.end},
                            origins,
                            origins.size() == 1 && !hides_code(origins.front(), instruction)});
    }
    return std::move(links_);
  }

 private:
  Trace trace_of(const Instruction& instruction) const {
    using enum Trace::Sort;
    const ParameterSet address = pointers_ != 0 && is_access(instruction.kind)
                                     ? instruction.address_sources() & pointers_
                                     : 0;
    if (instruction.is_inline_assembly())
      return {kAssembly, std::string(instruction.assembly_mnemonics()), {}, address};
    if (instruction.is_barrier()) return {kBarrier};
    if (!instruction.callee().empty()) return {kCall, canonical_symbol(instruction.callee())};
    return {kAccess, "", instruction.kind, address};
  }

  /// An instruction that is moved out of a loop or a branch loses its location, and inherits a row.
  static bool may_be_hoisted(const Instruction& instruction, std::span<const Instruction> origins) {
    return instruction.kind == InstructionKind::kLoad && !instruction.starts_row() &&
           std::ranges::any_of(origins, [](const Instruction& origin) {
             return origin.is_in_callee() || !origin.always_runs();
           });
  }

  bool is_call_of_unknown(const Instruction& origin) const {
    return origin.kind == InstructionKind::kCall && !origin.is_inline_assembly() &&
           !ir_.known_callees.contains(origin.callee());
  }

  /// Whether `instruction` is inlined from the callee, whose own frames no file tells.
  bool hides_code(const Instruction& origin, const Instruction& instruction) const {
    return is_call_of_unknown(origin) &&
           canonical_symbol(origin.callee()) != canonical_symbol(instruction.callee());
  }

  bool may_reach(const Instruction& origin, ParameterSet address) {
    if (address == 0 || origin.is_in_callee()) return true;
    const auto [known, is_new] = addresses_.try_emplace(&origin);
    if (is_new) known->second = origin.address_sources();
    if (known->second == 0) return origin.kind != InstructionKind::kCall;
    return (known->second & (address | kAnyPointer)) != 0;
  }

  bool fits(const Instruction& origin, const Trace& trace) {
    switch (trace.sort) {
      case Trace::Sort::kAssembly:
        return origin.assembly_mnemonics() == trace.text && may_reach(origin, trace.address);
      case Trace::Sort::kCall:
        return !origin.callee().empty() && canonical_symbol(origin.callee()) == trace.text;
      case Trace::Sort::kBarrier:
        return origin.is_barrier();
      default:
        // With no parameter behind it, it may be a table that the optimiser made.
        return trace.address != 0 && may_become(origin, trace.kind) &&
               may_reach(origin, trace.address);
    }
  }

  /// One for each chain. None if there are too many, or one of them has no line.
  std::vector<Instruction> search(const Trace& trace) {
    if (!budget_.spend(ir_.instructions.size())) {
      links_.obstacle = "the function is too large to search for the origins of them all";
      return {};
    }
    std::vector<Instruction> origins;
    std::set<const Chain*> chains;
    bool has_named = false;
    for (const Instruction& origin : ir_.instructions) {
      const bool is_named = fits(origin, trace);
      if (!is_named && !(is_call_of_unknown(origin) && may_reach(origin, trace.address))) continue;
      if (!origin.has_line() || origins.size() > kOriginLimit) return {};
      has_named = has_named || is_named;
      if (chains.insert(origin.chain).second) origins.push_back(origin);
    }
    if (!has_named) origins.clear();
    return origins;
  }

  std::span<const Instruction> origins_of(const Trace& trace) {
    const auto [known, is_new] = found_.try_emplace(trace);
    if (is_new) known->second = links_.groups.emplace_back(search(trace));
    return known->second;
  }

  const Function& ptx_;
  const Function& ir_;
  ParameterSet pointers_;
  Links links_;
  std::map<Trace, std::span<const Instruction>> found_;
  std::map<const Instruction*, ParameterSet> addresses_;
  SearchBudget budget_;
};

}  // namespace

Links link_to_llvm_ir(const Function& ptx, const Function& ir) {
  const size_t written = ptx.code->parameter_count().value_or(0);
  const size_t declared = ir.code->parameter_count().value_or(0);
  if (ptx.is_kernel && written != declared) {
    return {.misfit = fmt::format("the kernel has {} in the PTX, and {} in the LLVM IR",
                                  counted(written, "parameter"), declared)};
  }
  return IrLinker(ptx, ir).link();
}

}  // namespace plumbline
