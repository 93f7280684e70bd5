#include <algorithm>

#include <fmt/core.h>

#include "model/compare.h"
#include "rules/rule.h"

namespace plumbline::rules {
namespace {

bool has_chain_of(const Function& function, const Site& instruction, const Site& operation) {
  return operation.chain != nullptr && instruction.chain != nullptr &&
         same_position(instruction.chain->frame, operation.chain->frame) &&
         std::ranges::any_of(possible_chains(function, instruction), [&](const Chain& chain) {
           return same_positions(&chain, operation.chain);
         });
}

/// An optimiser gives line 0 to what it merges, and ptxas then lets the row before run on.
bool may_lack_a_line(const FunctionSubject& subject, const Site& instruction,
                     std::span<const Site> causes) {
  if (subject.baseline->earlier().stage == Stage::kBytecode) return false;
  const auto lacks_line = [](const Site& cause) {
    return !cause.has_line() && effect_of(cause.kind) != SiteKind::kOther;
  };
  if (subject.function.stage == Stage::kCubin) {
    return subject.baseline->earlier().stage == Stage::kPtx &&
           std::ranges::any_of(causes, lacks_line);
  }
  // What has no location at all inherits one; unlocated-effect has said so.
  const auto is_unlocated = [&](const Site& cause) {
    return cause.chain == nullptr && cause.kind == instruction.kind && !cause.is_generic;
  };
  if (std::ranges::any_of(causes, is_unlocated)) return true;
  return !instruction.has_line() && (causes.size() > 1 || std::ranges::any_of(causes, lacks_line));
}

void check_instruction(const FunctionSubject& subject, const Site& instruction, SiteKind effect,
                       Findings& findings) {
  const Site* mapped = subject.baseline->origin_of(instruction);
  const bool is_mapped = mapped != nullptr && mapped->effect() == effect;
  const std::span<const Site> causes =
      is_mapped ? std::span(mapped, 1) : subject.baseline->causes_of(effect);
  const auto is_its_cause = [&](const Site& cause) {
    return has_chain_of(subject.function, instruction, cause);
  };
  if (std::ranges::any_of(causes, is_its_cause) || may_lack_a_line(subject, instruction, causes))
    return;

  // An assert may print its own message.
  if (instruction.kind == SiteKind::kPrint &&
      std::ranges::any_of(subject.baseline->causes_of(SiteKind::kTrap), [&](const Site& cause) {
        return cause.kind == SiteKind::kAssert && is_its_cause(cause);
      }))
    return;

  const std::string_view any_cause =
      effect == SiteKind::kTrap ? "any assert" : "any store, atomic or print";
  Finding finding{.message = fmt::format("a {} does not have the chain of {}", to_string(effect),
                                         is_mapped ? fmt::format("its {}", mapped->op) : any_cause),
                  .sites = {&instruction},
                  .origins = causes};
  if (instruction.chain != nullptr) {
    std::vector<const Chain*> chains;
    for (const Site& cause : causes) {
      if (cause.chain != nullptr) chains.push_back(cause.chain);
    }
    finding.actual = *instruction.chain;
    finding.expected = nearest_chain(*instruction.chain, chains);
  }
  findings.push_back(std::move(finding));
}

void check(const FunctionSubject& subject, Findings& findings) {
  if (subject.baseline == nullptr) return;
  for (const SiteKind kind : {SiteKind::kWrite, SiteKind::kTrap}) {
    for (const Site* instruction : effect_instructions(subject.function, kind)) {
      check_instruction(subject, *instruction, kind, findings);
    }
  }
}

}  // namespace

extern constexpr Rule kEffectMisplaced = {
    .id = "effect-misplaced",
    .severity = Severity::kError,
    .summary =
        "Each write to global memory and each trap has the whole chain of an operation that could "
        "cause it.",
    .explanation =
        "These are the instructions that sanitizers and core dumps point at. A write needs the "
        "chain of a store, an atomic or a print, and a trap that of an assert, which may print "
        "too; where the cubin "
        "maps the instruction to an operation or a line of PTX, of that one. Line 0 is accepted "
        "where two effects may have been merged. In full mode the row must be the "
        "operation's, and some inlined call with its callers must cover the address. An effect "
        "that leaves no instruction is dead code, and the trap in the prologue of -O0 is a stack "
        "check: neither counts. A view of a tensor that is computed in the kernel may write too: "
        "its TMA descriptor.",
    .judge_function = check,
};

}  // namespace plumbline::rules
