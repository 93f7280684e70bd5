#include "readers/llvm_ir/instructions.h"

#include <algorithm>
#include <array>

#include "readers/ptx/instruction.h"
#include "support/text.h"

namespace plumbline::llvm_ir {
namespace {

struct Access {
  std::string_view opcode;
  SiteKind kind;
  size_t pointer_operand;
};

constexpr auto kAccesses = std::to_array<Access>({{"load", SiteKind::kLoad, 1},
                                                  {"store", SiteKind::kStore, 1},
                                                  {"atomicrmw", SiteKind::kAtomic, 0},
                                                  {"cmpxchg", SiteKind::kAtomic, 0}});

struct Intrinsic {
  std::string_view name_part;
  SiteKind kind;
};

/// The first whose part is in the name counts. Any other intrinsic touches no global memory.
constexpr auto kIntrinsics = std::to_array<Intrinsic>({
    {"trap", SiteKind::kAssert},
    {".atom", SiteKind::kAtomic},
    {".red.", SiteKind::kAtomic},
    {".tensor.reduce", SiteKind::kAtomic},
    {"llvm.mem", SiteKind::kStore},
    {".store", SiteKind::kStore},
    {".scatter", SiteKind::kStore},
    {"nvvm.st.", SiteKind::kStore},
    {".tensormap", SiteKind::kStore},
    {".s2g", SiteKind::kStore},
    {".to.global", SiteKind::kStore},
    {".load", SiteKind::kLoad},
    {"nvvm.ld", SiteKind::kLoad},
    {".gather", SiteKind::kLoad},
    {".g2s", SiteKind::kLoad},
    {".shared.global", SiteKind::kLoad},
});

constexpr auto kArithmetic = std::to_array<std::string_view>({"fadd", "fsub", "fmul", "fdiv"});
constexpr auto kTerminators =
    std::to_array<std::string_view>({"ret", "br", "switch", "unreachable"});
/// numba-cuda returns a result through one of these, to its caller's stack.
constexpr auto kResultSlots = std::to_array<std::string_view>({".ret", "retptr", "excinfo"});

SiteKind kind_of_intrinsic(std::string_view name) {
  const auto* found = std::ranges::find_if(kIntrinsics, [&](const Intrinsic& intrinsic) {
    return name.find(intrinsic.name_part) != std::string_view::npos;
  });
  return found != kIntrinsics.end() ? found->kind : SiteKind::kOther;
}

/// Of the pointer itself, in `ptr addrspace(1) %p` or `float addrspace(1)* %p`. "0" is generic.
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

}  // namespace

InstructionReader::InstructionReader(Tokens parameters, LocationPool& pool) : pool_(pool) {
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

void InstructionReader::read_call(Tokens operands, Site& site) {
  const Tokens callee = find_outside_brackets(operands, [](const Token& token) {
    return token == "asm" || token == "bitcast" || token.text.starts_with('@');
  });
  site.kind = SiteKind::kCall;
  if (callee.empty()) return;
  if (callee.front() == "asm") {
    const auto text = std::ranges::find_if(callee, &Token::is_string);
    const std::string assembly = text != callee.end() ? unquoted(text->text) : "";
    const ptx::Instruction strongest = ptx::summarise_assembly(assembly);
    site.op = "asm";
    site.kind = strongest.kind;
    site.is_generic = strongest.is_generic;
    site.is_inline_assembly = true;
    site.assembly_lines = static_cast<uint16_t>(std::ranges::count(assembly, '\n') + 1);
    return;
  }
  const auto symbol =
      std::ranges::find_if(callee, [](const Token& token) { return token.text.starts_with('@'); });
  if (symbol == callee.end()) return;
  const std::string name = unquoted(symbol->text);
  if (name.starts_with("llvm.")) {
    site.op = *pool_.word(name);
    site.kind = kind_of_intrinsic(name);
    site.is_generic = site.kind != SiteKind::kAssert;
    // A copy's first argument is where it writes.
    const std::vector<Tokens> arguments = split_at_commas(enclosed({symbol + 1, callee.end()}));
    if (name.starts_with("llvm.mem") && !arguments.empty() &&
        memory_of(arguments.front()) == Memory::kPrivate) {
      site.kind = SiteKind::kOther;
    }
  } else {
    site.kind = ptx::kind_of_call(name);
    site.callee = pool_.word(name);
  }
}

Site InstructionReader::read(std::string_view result, Tokens instruction) {
  const std::string_view opcode = instruction.front().text;
  Site site{.op = *pool_.word(opcode),
            .is_terminator = contains(kTerminators, opcode),
            .is_arithmetic = contains(kArithmetic, opcode)};
  const std::vector<Tokens> operands = split_at_commas(instruction.subspan(1));
  const auto* access = std::ranges::find(kAccesses, opcode, &Access::opcode);
  if (opcode == "call" || opcode == "invoke") {
    read_call(instruction.subspan(1), site);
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
    if (memory != Memory::kPrivate) site.kind = access->kind;
    site.is_generic = memory == Memory::kUnknown;
  }
  return site;
}

}  // namespace plumbline::llvm_ir
