#include "ptx/effects.h"

#include "ptx/lexer.h"

namespace plumbline::ptx {
namespace {

Effect effect_of_call(std::string_view operands) {
  Lexer in(operands);
  for (int open = 0; !in.peek().is_end() && (open > 0 || !in.peek().is_name());)
    open += in.take().bracket_step();
  const std::string_view callee = in.peek().text.starts_with('%') ? "" : in.peek().text;
  return {.kind = kind_of_call(callee), .callee = callee};
}

Effect effect_of_access(InstructionKind kind, const Instruction& instruction) {
  const Space space = instruction.mnemonic->space;
  if ((space != Space::kGlobal && space != Space::kGeneric) ||
      addresses_stack(instruction.operands))
    return {};
  return {kind, space == Space::kGeneric};
}

Effect effect_of_copy(InstructionKind kind, const Mnemonic& mnemonic) {
  if (mnemonic.space == Space::kGlobal) return {kind};
  const bool reads_global = mnemonic.text.find(".global") != std::string_view::npos;
  return {reads_global ? InstructionKind::kLoad : InstructionKind::kOther};
}

int weight_of(const Effect& effect) {
  if (plumbline::effect_of(effect.kind) != InstructionKind::kOther)
    return effect.is_generic ? 2 : 3;
  return effect.kind == InstructionKind::kOther ? 0 : 1;
}

}  // namespace

Effect effect_of(const Instruction& instruction) {
  const Mnemonic& mnemonic = *instruction.mnemonic;
  switch (mnemonic.opcode != nullptr ? mnemonic.opcode->role : Role::kAction) {
    case Role::kLoad:
      return effect_of_access(InstructionKind::kLoad, instruction);
    case Role::kStore:
      return effect_of_access(InstructionKind::kStore, instruction);
    case Role::kAtomic:
      return effect_of_access(InstructionKind::kAtomic, instruction);
    case Role::kCopy:
      return effect_of_copy(InstructionKind::kStore, mnemonic);
    case Role::kReducingCopy:
      return effect_of_copy(InstructionKind::kAtomic, mnemonic);
    case Role::kCall:
      return effect_of_call(instruction.operands);
    case Role::kTrap:
      return {InstructionKind::kAssert};
    default:
      return {};
  }
}

const Instruction* strongest_of(const Function& fragment) {
  const Instruction* strongest = nullptr;
  int most = 0;
  for (const Instruction& instruction : fragment.instructions) {
    const int weight = weight_of(effect_of(instruction));
    if (weight <= most) continue;
    most = weight;
    strongest = &instruction;
  }
  return strongest;
}

InstructionKind kind_of_call(std::string_view callee) {
  if (callee == "__assertfail") return InstructionKind::kAssert;
  return callee == "vprintf" ? InstructionKind::kPrint : InstructionKind::kCall;
}

bool addresses_stack(std::string_view operands) {
  constexpr std::string_view kFrame = "%SP";
  const size_t frame = operands.find(kFrame, operands.find('['));
  return frame < operands.find(']') &&
         operands.substr(frame + kFrame.size()).find_first_of("+] ") == 0;
}

bool is_float_arithmetic(const Mnemonic& mnemonic) {
  return mnemonic.is(Role::kArithmetic) &&
         (mnemonic.text.ends_with(".f32") || mnemonic.text.ends_with(".f64"));
}

}  // namespace plumbline::ptx
