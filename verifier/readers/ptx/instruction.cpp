#include "readers/ptx/instruction.h"

#include <algorithm>
#include <array>

#include "support/text.h"

namespace plumbline::ptx {
namespace {

using text::Scanner;
using text::Token;

struct Access {
  std::string_view prefix;
  SiteKind kind;
};

constexpr auto kAccesses = std::to_array<Access>({
    {"ld.", SiteKind::kLoad},
    {"ldu.", SiteKind::kLoad},
    {"wmma.load.", SiteKind::kLoad},
    {"multimem.ld_reduce.", SiteKind::kLoad},
    {"st.", SiteKind::kStore},
    {"wmma.store.", SiteKind::kStore},
    {"multimem.st.", SiteKind::kStore},
    {"tensormap.", SiteKind::kStore},
    {"atom.", SiteKind::kAtomic},
    {"red.", SiteKind::kAtomic},
    {"multimem.red.", SiteKind::kAtomic},
    {"cp.reduce.async.", SiteKind::kAtomic},
    {"cp.async.", SiteKind::kStore},
});

/// The first, which of a copy is its destination. Empty for a generic access.
std::string_view state_space(std::string_view mnemonic) {
  constexpr auto kSpaces =
      std::to_array<std::string_view>({"global", "shared", "local", "param", "const"});
  for (std::string_view modifier : split(mnemonic, '.')) {
    modifier = modifier.substr(0, modifier.find(':'));
    if (contains(kSpaces, modifier)) return modifier;
  }
  return "";
}

void classify_access(bool is_on_stack, Instruction& instruction) {
  const std::string_view mnemonic = instruction.mnemonic;
  const auto* access = std::ranges::find_if(
      kAccesses, [&](const Access& one) { return mnemonic.starts_with(one.prefix); });
  if (access == kAccesses.end() || is_on_stack) return;
  const std::string_view space = state_space(mnemonic);
  const bool is_copy = mnemonic.starts_with("cp.");
  if (is_copy && mnemonic.find(".prefetch") != std::string_view::npos) return;
  if (space == "global" || (space.empty() && !is_copy)) {
    instruction.kind = access->kind;
    instruction.is_generic = space.empty();
  } else if (is_copy && mnemonic.find(".global") != std::string_view::npos) {
    instruction.kind = SiteKind::kLoad;
  }
}

int weight_of(const Instruction& instruction) {
  if (effect_of(instruction.kind) != SiteKind::kOther) return instruction.is_generic ? 2 : 3;
  return instruction.kind == SiteKind::kOther ? 0 : 1;
}

}  // namespace

Instruction read_instruction(Scanner& in) {
  if (in.accept("@")) {
    in.accept("!");
    in.take();
  }
  Instruction instruction{.mnemonic = in.take().text};
  const std::string_view name = instruction.mnemonic.substr(0, instruction.mnemonic.find('.'));
  bool is_on_stack = false;
  int open = 0;
  for (Token token = in.take(); !token.is_end() && token != ";"; token = in.take()) {
    is_on_stack = is_on_stack || (token == "%SP" && open > 0);
    const bool is_operand = open == 0 && token.bracket_step() == 0 && token != ",";
    if (name == "call" && is_operand && instruction.callee.empty()) instruction.callee = token.text;
    open += token.bracket_step();
  }
  if (name == "call") {
    if (instruction.callee.starts_with('%')) instruction.callee = "";
    instruction.kind = kind_of_call(instruction.callee);
  } else if (name == "trap" || name == "brkpt") {
    instruction.kind = SiteKind::kAssert;
  } else {
    classify_access(is_on_stack, instruction);
  }
  return instruction;
}

Instruction summarise_assembly(std::string_view assembly) {
  Instruction strongest;
  for (Scanner in(assembly, text::Dialect::kPtx); !in.peek().is_end();) {
    if (in.accept("{") || in.accept("}") || in.accept(";")) continue;
    // A label.
    if (Scanner ahead = in; ahead.take(), ahead.accept(":")) {
      in = ahead;
      continue;
    }
    const Instruction instruction = read_instruction(in);
    if (weight_of(instruction) > weight_of(strongest)) strongest = instruction;
  }
  return strongest;
}

SiteKind kind_of_call(std::string_view callee) {
  if (callee == "__assertfail") return SiteKind::kAssert;
  return callee == "vprintf" ? SiteKind::kPrint : SiteKind::kCall;
}

bool is_float_arithmetic(std::string_view mnemonic) {
  constexpr auto kNames = std::to_array<std::string_view>({"add", "sub", "mul", "div", "fma"});
  return contains(kNames, mnemonic.substr(0, mnemonic.find('.'))) &&
         (mnemonic.ends_with(".f32") || mnemonic.ends_with(".f64"));
}

}  // namespace plumbline::ptx
