#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "model/compare.h"
#include "model/instruction_index.h"
#include "rules/rule.h"

namespace plumbline::rules {
namespace {

/// With no earlier stage, a kernel of at least this size may not have nine tenths on line 0.
constexpr size_t kLeastWorkAlone = 16;
/// In less code than this, a few merged instructions are already most of it.
constexpr size_t kLeastWork = 8;

/// How many instructions are in each place that says nothing of them.
struct Loss {
  size_t total = 0;
  size_t on_line_zero = 0;
  size_t on_definition = 0;
  size_t on_call = 0;

  size_t lost() const { return on_line_zero + on_definition + on_call; }
};

bool is_definition(const Chain& chain, const DebugGraph& earlier) {
  const Subprogram* own = earlier.subprogram;
  return chain.caller == nullptr && own != nullptr && own->file != nullptr &&
         same_file(chain.frame, {.file = own->file}) &&
         (chain.frame.line == own->line || chain.frame.line == earlier.scope_line);
}

/// `is_call` says whether a chain is only that of a call.
template <typename IsCall>
Loss loss_in(const Function& function, const DebugGraph& earlier, const IsCall& is_call) {
  const auto place_of = [&](const Instruction& instruction) -> size_t Loss::* {
    if (!instruction.has_line()) return &Loss::on_line_zero;
    if (is_definition(*instruction.chain, earlier)) return &Loss::on_definition;
    return is_call(*instruction.chain) ? &Loss::on_call : nullptr;
  };
  Loss loss;
  std::unordered_map<const Chain*, size_t Loss::*> places;
  for (const Instruction& instruction : function.instructions) {
    if (instruction.is_in_callee()) continue;
    const auto [place, is_new] = places.try_emplace(instruction.chain);
    if (is_new) place->second = place_of(instruction);
    loss.total += instruction.work();
    if (place->second != nullptr) loss.*place->second += instruction.work();
  }
  return loss;
}

/// Writes and traps do not count, as their own rule keeps them in place.
bool has_lost_most_lines(const Function& earlier, const Function& later) {
  using Lines = std::set<std::pair<std::string_view, uint32_t>>;
  Lines working;
  Lines any;
  for (const Instruction& one : earlier.instructions) {
    if (!one.has_line() || one.is_terminator() || one.effect() != InstructionKind::kOther ||
        is_definition(*one.chain, earlier.debug))
      continue;
    const std::pair<std::string_view, uint32_t> line(one.chain->frame.file->normal,
                                                     one.chain->frame.line);
    any.insert(line);
    if (one.does_lasting_work() || one.is_arithmetic() || one.kind == InstructionKind::kLoad)
      working.insert(line);
  }
  Lines& wanted = working.empty() ? any : working;
  const size_t before = wanted.size();
  for (const Chain* chain : distinct_chains(later))
    wanted.erase({chain->frame.file->normal, chain->frame.line});
  return 2 * wanted.size() > before;
}

Finding finding_of(const Loss& loss) {
  const size_t most = std::max({loss.on_line_zero, loss.on_definition, loss.on_call});
  std::string_view place =
      most == loss.on_definition ? "the definition line" : "the lines of calls";
  if (most == loss.on_line_zero) place = "line 0";
  return {.message =
              fmt::format("{} of {} instructions have no line of their own, and most are on {}",
                          loss.lost(), loss.total, place)};
}

void check_locations_lost(const FunctionSubject& subject, Findings& findings) {
  const auto no_call = [](const Chain& /*chain*/) { return false; };
  if (subject.function.debug.mode == Mode::kNone) return;
  if (subject.legal_chains == nullptr) {
    if (!subject.function.is_kernel || !capabilities(subject.function).text_lines) return;
    const Loss loss = loss_in(subject.function, {}, no_call);
    // With none at all, no-debug-info has said so.
    if (loss.total >= kLeastWorkAlone && loss.lost() < loss.total &&
        10 * loss.lost() > 9 * loss.total)
      findings.push_back(finding_of(loss));
    return;
  }
  const Function& earlier = *subject.earlier;
  if (capabilities(earlier).optimised) return;
  // The PTX shows line 0, which a cubin hides under the row before.
  const Function& later =
      subject.lineage->ptx() != nullptr ? *subject.lineage->ptx() : subject.function;
  if (!has_lost_most_lines(earlier, later)) return;
  // With no inlined frame left, helpers-lost has said so.
  const bool has_helpers = later.debug.has_inlined_calls() ||
                           std::ranges::any_of(later.instructions, &Instruction::is_inlined);
  const InstructionIndex operations(earlier.instructions, later.debug.has_bare_rows);
  const auto is_call = [&](const Chain& chain) {
    return has_helpers && subject.legal_chains->allows(chain) &&
           !operations.has(chain, [&](const Instruction& one) {
             return !earlier.known_callees.contains(one.callee());
           });
  };
  const Loss loss = loss_in(later, earlier.debug, is_call);
  const Loss before = loss_in(earlier, earlier.debug, no_call);
  if (loss.total >= kLeastWork && 2 * loss.lost() > loss.total && 2 * before.lost() <= before.total)
    findings.push_back(finding_of(loss));
}

}  // namespace

extern constexpr Rule kLocationsLost = {
    .id = "locations-lost",
    .severity = Severity::kError,
    .summary = "Most code keeps a line of its own.",
    .explanation =
        "An optimiser may give any one instruction line 0, the function's definition line or the "
        "line of its call, and few instructions are linked to LLVM IR. So this rule counts. It "
        "fails when more than half of a function of 8 instructions or more is in those places, "
        "unlike in the bytecode or LLVM IR, and more than half of the lines that load or compute "
        "there have no code left. Loads of "
        "parameters, returns and padding do not count. With no earlier stage, it fails when more "
        "than nine tenths of a kernel of 16 instructions or more are on line 0.",
    .judge_function = check_locations_lost,
};

}  // namespace plumbline::rules
