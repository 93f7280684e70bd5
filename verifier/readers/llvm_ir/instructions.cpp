#include "readers/llvm_ir/instructions.h"

#include <algorithm>
#include <array>

#include "ptx/effects.h"
#include "ptx/parser.h"
#include "support/text.h"

namespace plumbline::llvm_ir {
namespace {

struct Access {
  std::string_view opcode;
  InstructionKind kind;
  size_t pointer_operand;
};

constexpr auto kAccesses = std::to_array<Access>({{"load", InstructionKind::kLoad, 1},
                                                  {"store", InstructionKind::kStore, 1},
                                                  {"atomicrmw", InstructionKind::kAtomic, 0},
                                                  {"cmpxchg", InstructionKind::kAtomic, 0}});

struct Intrinsic {
  std::string_view name_part;
  InstructionKind kind;
};

/// The first whose part is in the name counts. Any other intrinsic touches no global memory.
constexpr auto kIntrinsics = std::to_array<Intrinsic>({
    {"llvm.trap", InstructionKind::kAssert},
    {"llvm.debugtrap", InstructionKind::kAssert},
    {"llvm.ubsantrap", InstructionKind::kAssert},
    {".atom", InstructionKind::kAtomic},
    {".red.", InstructionKind::kAtomic},
    {".tensor.reduce", InstructionKind::kAtomic},
    {"llvm.mem", InstructionKind::kStore},
    {".store", InstructionKind::kStore},
    {".scatter", InstructionKind::kStore},
    {"nvvm.st.", InstructionKind::kStore},
    {".tensormap", InstructionKind::kStore},
    {".s2g", InstructionKind::kStore},
    {".to.global", InstructionKind::kStore},
    {".load", InstructionKind::kLoad},
    {"nvvm.ld", InstructionKind::kLoad},
    {".gather", InstructionKind::kLoad},
    {".g2s", InstructionKind::kLoad},
    {".shared.global", InstructionKind::kLoad},
});

/// numba-cuda returns a result through one of these, to its caller's stack.
constexpr auto kResultSlots = std::to_array<std::string_view>({".ret", "retptr", "excinfo"});

InstructionKind kind_of_intrinsic(std::string_view name) {
  const auto* found = std::ranges::find_if(kIntrinsics, [&](const Intrinsic& intrinsic) {
    return name.find(intrinsic.name_part) != std::string_view::npos;
  });
  return found != kIntrinsics.end() ? found->kind : InstructionKind::kOther;
}

/// The address space of the pointer itself, in `ptr addrspace(1) %p` or `float addrspace(1)* %p`.
/// "0" is generic.
std::string_view address_space(Tokens pointer) {
  std::string_view space = "0";
  int open = 0;
  for (size_t at = 0; at < pointer.size(); open += pointer[at++].bracket_step()) {
    if (open != 0) continue;
    if (pointer[at] == "addrspace" && at + 2 < pointer.size()) space = pointer[at + 2].text;
    if (pointer[at] == "*" && (at < 4 || pointer[at - 4] != "addrspace")) space = "0";
  }
  return space;
}

/// A template as LLVM would print it, with a register for each operand.
std::string printed_assembly(std::string_view text) {
  std::string printed;
  for (size_t mark = 0; (mark = text.find('$')) != std::string_view::npos;) {
    printed += text.substr(0, mark);
    text.remove_prefix(mark + 1);
    size_t length = text.empty() ? 0 : 1;
    if (text.starts_with('{')) length = std::min(text.find('}'), text.size() - 1) + 1;
    const std::string_view escape = text.substr(0, length);
    text.remove_prefix(length);
    if (escape == "{:comment}") {
      printed += "//";
    } else if (escape != "(" && escape != "|" && escape != ")") {
      printed += escape == "$" ? "$" : "%r";
    }
  }
  return printed.append(text);
}

void read_assembly(Tokens callee, Instruction& instruction) {
  const auto string = std::ranges::find_if(callee, &Token::is_string);
  const std::string text = printed_assembly(string != callee.end() ? unquoted(string->text) : "");
  const ptx::Module fragment = ptx::parse_fragment(text);
  for (const ptx::Instruction& one : fragment.functions.front().instructions)
    instruction.target.append(one.mnemonic->text).push_back(' ');
  const ptx::Instruction* strongest = ptx::strongest_of(fragment.functions.front());
  const ptx::Effect effect = strongest != nullptr ? ptx::effect_of(*strongest) : ptx::Effect();
  instruction.kind = effect.kind;
  instruction.is_generic = effect.is_generic;
  instruction.assembly_lines = static_cast<uint32_t>(std::ranges::count(text, '\n') + 1);
}

}  // namespace

std::string_view Instruction::name() const {
  if (is_assembly()) return "asm";
  return is_intrinsic() ? target : opcode;
}

std::optional<size_t> pointer_operand_of(std::string_view opcode) {
  const auto* access = std::ranges::find(kAccesses, opcode, &Access::opcode);
  return access != kAccesses.end() ? std::optional(access->pointer_operand) : std::nullopt;
}

InstructionReader::InstructionReader(Tokens parameters) {
  for (const Tokens parameter : split_at_commas(parameters)) {
    if (!parameter.empty() && (contains(parameter, "sret") || contains(parameter, "byval") ||
                               contains(kResultSlots, unquoted(parameter.back().text)))) {
      pointers_[parameter.back().text] = Memory::kPrivate;
    }
  }
}

InstructionReader::Memory InstructionReader::memory_of(Tokens pointer) const {
  std::string_view space = address_space(pointer);
  const Tokens cast = {std::ranges::find(pointer, "addrspacecast", &Token::text), pointer.end()};
  // What is cast to generic is not generic itself, so one cast is enough to follow.
  if (space == "0" && !cast.empty()) {
    const Tokens operand = enclosed(cast.subspan(1));
    space = address_space({operand.begin(), std::ranges::find(operand, "to", &Token::text)});
  }
  if (space != "0") return space == "1" ? Memory::kGlobal : Memory::kPrivate;
  // The value comes after its type, which may be a name too.
  for (size_t left = pointer.size(); left > 0; --left) {
    if (!pointer[left - 1].text.starts_with('%')) continue;
    const auto known = pointers_.find(pointer[left - 1].text);
    return known != pointers_.end() ? known->second : Memory::kUnknown;
  }
  return Memory::kUnknown;
}

void InstructionReader::read_call(Tokens operands, Instruction& instruction) const {
  const Tokens callee = find_outside_brackets(operands, [](const Token& token) {
    return token == "asm" || token == "bitcast" || token.text.starts_with('@');
  });
  instruction.kind = InstructionKind::kCall;
  if (callee.empty()) return;
  if (callee.front() == "asm") return read_assembly(callee, instruction);
  const auto symbol =
      std::ranges::find_if(callee, [](const Token& token) { return token.text.starts_with('@'); });
  if (symbol == callee.end()) return;
  const std::string& name = instruction.target = unquoted(symbol->text);
  if (!instruction.is_intrinsic()) {
    instruction.kind = ptx::kind_of_call(name);
    return;
  }
  instruction.kind = kind_of_intrinsic(name);
  instruction.is_generic = instruction.kind != InstructionKind::kAssert;
  // A copy's first argument is where it writes.
  const std::vector<Tokens> arguments = split_at_commas(enclosed({symbol + 1, callee.end()}));
  if (name.starts_with("llvm.mem") && !arguments.empty() &&
      memory_of(arguments.front()) == Memory::kPrivate) {
    instruction.kind = InstructionKind::kOther;
  }
}

Instruction InstructionReader::read(std::string_view result, Tokens tokens) {
  const std::string_view opcode = tokens.front().text;
  Instruction instruction{result, opcode, {opcode.end(), tokens.back().text.end()}};
  const std::vector<Tokens> operands = split_at_commas(tokens.subspan(1));
  const auto* access = std::ranges::find(kAccesses, opcode, &Access::opcode);
  if (opcode == "call" || opcode == "invoke" || opcode == "callbr") {
    read_call(tokens.subspan(1), instruction);
  } else if (opcode == "alloca") {
    pointers_[result] = Memory::kPrivate;
  } else if (opcode == "getelementptr" && operands.size() > 1) {
    pointers_[result] = memory_of(operands[1]);
  } else if ((opcode == "bitcast" || opcode == "addrspacecast") && !operands.empty()) {
    const Tokens to =
        find_outside_brackets(operands[0], [](const Token& one) { return one == "to"; });
    pointers_[result] = memory_of(operands[0].first(operands[0].size() - to.size()));
  } else if (access != kAccesses.end() && access->pointer_operand < operands.size()) {
    const Memory memory = memory_of(operands[access->pointer_operand]);
    if (memory != Memory::kPrivate) instruction.kind = access->kind;
    instruction.is_generic = memory == Memory::kUnknown;
  }
  return instruction;
}

}  // namespace plumbline::llvm_ir
