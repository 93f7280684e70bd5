// Faults of the compilers that come before an assembler.
#include <algorithm>
#include <array>

#include "limitations/distortion.h"
#include "model/compare.h"
#include "source/masking.h"

namespace plumbline {
namespace {

constexpr uint32_t kMergeAsWarning = 2;

bool merges_as_warning(const Artifact& artifact) {
  return artifact.module && artifact.module->debug_version_merge == kMergeAsWarning;
}

bool parameter_declared_again(const Evidence& evidence) {
  const Variable* again = evidence.finding.variable;
  const auto is_namesake = [&](const Variable& other) {
    return other.scope == again->scope && other.name == again->name;
  };
  if (again == nullptr) return false;
  const std::vector<Variable>& variables = evidence.subject.function.debug.variables;
  return std::ranges::count_if(variables, is_namesake) == 2 &&
         std::ranges::count_if(variables, [&](const Variable& other) {
           return is_namesake(other) && other.argument != 0;
         }) == 1;
}

bool print_without_location(const Evidence& evidence) {
  const std::vector<const Instruction*>& instructions = evidence.finding.instructions;
  return !instructions.empty() && std::ranges::all_of(instructions, [](const Instruction* one) {
    return one->kind == InstructionKind::kPrint && one->chain == nullptr;
  });
}

bool is_without_callers(const Evidence& /*evidence*/, const Observation& seen,
                        const Instruction& origin) {
  return seen.chain.caller == nullptr && origin.is_inlined() &&
         same_position(seen.chain.frame, origin.chain->frame);
}

bool no_caller_written(const Evidence& evidence) {
  const Function& function = evidence.subject.function;
  const Finding& finding = evidence.finding;
  if (function.debug.has_bare_rows) return false;
  if (!finding.is_absence() || !finding.promise.empty())
    return shows_on_own_line<is_without_callers>(evidence);
  // Code that is charged to its calls has lost its helpers too, but in another way.
  const LegalChains* legal_chains = evidence.subject.legal_chains;
  return legal_chains != nullptr &&
         std::ranges::any_of(distinct_chains(function), [&](const Chain* row) {
           return std::ranges::any_of(legal_chains->chains_from(row->frame), &Chain::caller);
         });
}

bool loop_end_runs_on(const Evidence& evidence) {
  const Finding& finding = evidence.finding;
  return finding.is_against_source && finding.actual && !finding.instructions.empty() &&
         language_of(finding.actual->frame.file->normal) == Language::kPython &&
         std::ranges::all_of(finding.instructions, [&](const Instruction* one) {
           return one->chain != nullptr && *one->chain == finding.actual && !one->is_arithmetic() &&
                  one->kind == InstructionKind::kOther &&
                  one->ptx_kind() == InstructionKind::kOther;
         });
}

constexpr auto kFrontEndPredicates = std::to_array<Predicate>({
    {.name = "merges-as-warning",
     .description = "the module's \"Debug Info Version\" has merge behaviour 2",
     .holds_for_artifact = merges_as_warning},
    {.name = "parameter-declared-again",
     .description = "one parameter and one local of its scope have the name",
     .holds = parameter_declared_again},
    {.name = "print-without-location",
     .description = "the operation without a location is a print",
     .holds = print_without_location},
    {.name = "no-caller-written",
     .description = "the innermost frame of an inlined operation, with no caller; or no inlined "
                    "frame is left, and some code is on a helper's line",
     .holds = no_caller_written},
    {.name = "bookkeeping-on-python-line",
     .description = "the line is of Python, and its code neither accesses memory, calls nor "
                    "computes with floats",
     .holds = loop_end_runs_on},
});

}  // namespace

std::span<const Predicate> predicates_on_front_ends() {
  return kFrontEndPredicates;
}

}  // namespace plumbline
