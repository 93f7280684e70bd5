#include "readers/llvm_ir/ir_code.h"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "support/text.h"

namespace plumbline::llvm_ir {
namespace {

constexpr auto kArithmetic = std::to_array<std::string_view>({"fadd", "fsub", "fmul", "fdiv"});
constexpr auto kTerminators =
    std::to_array<std::string_view>({"ret", "br", "switch", "unreachable"});
/// These instructions' results are not computed from their operands, as far as an address goes.
constexpr auto kOpaque = std::to_array<std::string_view>(
    {"load", "call", "invoke", "callbr", "atomicrmw", "cmpxchg", "va_arg", "alloca", "icmp"});

/// In pairs, the signed one first. The predicates of `icmp` stand for themselves.
constexpr auto kSignedWords = std::to_array<std::string_view>(
    {"sext", "zext", "sitofp", "uitofp", "sdiv", "udiv", "srem", "urem", "ashr", "lshr", "slt",
     "ult", "sle", "ule", "sgt", "ugt", "sge", "uge"});
constexpr ptrdiff_t kConversionWords = 4;
/// Each value that is stored to a slot gets a copy of so many of its uses.
constexpr ptrdiff_t kUsesThroughSlot = 16;

std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  for (Scanner in(text); !in.peek().is_end();) tokens.push_back(in.take());
  return tokens;
}

std::vector<std::string_view> values_in(Tokens tokens) {
  std::vector<std::string_view> names;
  for (const Token& token : tokens) {
    if (token.text.starts_with('%')) names.push_back(token.text);
  }
  return names;
}

/// Whether the type at the start of the operands may be, or hold, a pointer.
bool may_give_pointer(Tokens operands) {
  const Tokens rest = find_outside_brackets(operands, [](const Token& one) {
    return one == "," || one == "asm" || one.text.starts_with('@');
  });
  return std::ranges::any_of(operands.first(operands.size() - rest.size()), [](const Token& one) {
    return one == "ptr" || one == "*" || one.text.starts_with('%');
  });
}

/// The pointer of a load or a store, if it is one name.
std::string_view accessed_value(const Instruction& instruction, Tokens tokens) {
  if (instruction.opcode != "load" && instruction.opcode != "store") return {};
  const std::vector<Tokens> operands = split_at_commas(tokens);
  if (operands.size() < 2 || operands[1].empty()) return {};
  const std::string_view name = operands[1].back().text;
  return name.starts_with('%') ? name : std::string_view();
}

/// Stack slots that are only loaded and stored, so that a load gives what a store put there.
std::unordered_set<std::string_view> plain_slots(std::span<const Instruction> instructions) {
  std::unordered_set<std::string_view> slots;
  for (const Instruction& instruction : instructions) {
    if (instruction.opcode == "alloca") slots.insert(instruction.result);
  }
  for (const Instruction& instruction : instructions) {
    if (slots.empty()) break;
    if (instruction.target.starts_with("llvm.dbg.")) continue;
    const std::vector<Token> operands = tokens_of(instruction.operands);
    const std::string_view accessed = accessed_value(instruction, operands);
    for (const std::string_view name : values_in(operands)) {
      if (name.data() != accessed.data()) slots.erase(name);
    }
  }
  return slots;
}

}  // namespace

std::string_view IrCode::callee(Index at) const {
  const Instruction& instruction = instructions[at];
  if (instruction.is_assembly() || instruction.is_intrinsic()) return {};
  return instruction.target;
}

bool IrCode::is_terminator(Index at) const {
  return contains(kTerminators, instructions[at].opcode);
}

bool IrCode::is_barrier(Index at) const {
  const std::string& name = instructions[at].target;
  return name.starts_with("llvm.nvvm.bar") || name.starts_with("llvm.cuda.syncthreads");
}

bool IrCode::is_arithmetic(Index at) const {
  return contains(kArithmetic, instructions[at].opcode);
}

std::string_view IrCode::assembly_mnemonics(Index at) const {
  if (!instructions[at].is_assembly()) return {};
  return instructions[at].target;
}

ParameterSet IrCode::pointer_parameters() const {
  ParameterSet pointers = 0;
  for (size_t index = 0; index < parameters.size(); ++index) {
    if (parameters[index].is_pointer) pointers |= parameter_bit(index);
  }
  return pointers;
}

ParameterFlow IrCode::trace_parameters() const {
  ParameterFlow flow;
  for (size_t index = 0; index < parameters.size(); ++index) {
    if (parameters[index].is_pointer) flow.add_source(parameters[index].name, parameter_bit(index));
  }
  const std::unordered_set<std::string_view> slots = plain_slots(instructions);
  for (const Instruction& instruction : instructions) {
    if (instruction.result.empty() && (slots.empty() || instruction.opcode != "store")) continue;
    const std::vector<Token> operands = tokens_of(instruction.operands);
    if (const std::string_view slot = accessed_value(instruction, operands); slots.contains(slot)) {
      if (instruction.opcode == "load") flow.add_step(slot, instruction.result);
      for (const std::string_view name : values_in(operands)) flow.add_step(name, slot);
    } else if (instruction.result.empty()) {
      continue;
    } else if (!contains(kOpaque, instruction.opcode)) {
      for (const std::string_view name : values_in(operands))
        flow.add_step(name, instruction.result);
    } else if (instruction.opcode != "alloca" && instruction.opcode != "icmp" &&
               may_give_pointer(operands)) {
      flow.add_source(instruction.result, kAnyPointer);
    }
  }
  return flow;
}

ParameterSet IrCode::address_sources(Index at) const {
  const std::vector<Token> tokens = tokens_of(instructions[at].operands);
  const std::vector<Tokens> operands = split_at_commas(tokens);
  const size_t pointer = pointer_operand_of(instructions[at].opcode).value_or(operands.size());
  return flow_.get([&] { return trace_parameters(); })
      .sources_of(values_in(pointer < operands.size() ? operands[pointer] : tokens));
}

namespace {

/// A value with no use of its own has the first few of the slot that it is stored to.
void share_uses_of_slots(const std::unordered_map<std::string_view, std::string_view>& stored_to,
                         std::unordered_map<std::string_view, std::vector<Code::SignUse>>& uses) {
  for (const auto& [value, slot] : stored_to) {
    const auto through = uses.find(slot);
    if (through == uses.end() || uses.contains(value)) continue;
    const auto first = through->second.begin();
    uses.emplace(
        value, std::vector(first, first + std::min(std::ssize(through->second), kUsesThroughSlot)));
  }
}

}  // namespace

IrCode::SignUses IrCode::find_sign_uses() const {
  SignUses uses;
  // The slot that each value is loaded from, or stored to.
  std::unordered_map<std::string_view, std::string_view> loaded_from;
  std::unordered_map<std::string_view, std::string_view> stored_to;
  for (Index at = 0; at < instructions.size(); ++at) {
    const Instruction& instruction = instructions[at];
    const std::string_view word = instruction.opcode == "icmp"
                                      ? Scanner(instruction.operands).peek().text
                                      : instruction.opcode;
    const ptrdiff_t number = std::ranges::find(kSignedWords, word) - kSignedWords.begin();
    if (number == std::ssize(kSignedWords) && word != "load" && word != "store") continue;
    const std::vector<Token> tokens = tokens_of(instruction.operands);
    if (tokens.empty()) continue;
    const Tokens first = split_at_commas(tokens).front();
    if (number == std::ssize(kSignedWords)) {
      const std::string_view slot = accessed_value(instruction, tokens);
      if (word == "load") loaded_from[instruction.result] = slot;
      if (word == "store" && !first.empty()) stored_to.emplace(first.back().text, slot);
      continue;
    }
    // What a value is shifted by has no part in the sign.
    for (const std::string_view name : values_in(word.ends_with("shr") ? first : tokens)) {
      const SignUse use{at, number % 2 == 0, number < kConversionWords};
      uses[name].push_back(use);
      if (loaded_from.contains(name)) uses[loaded_from[name]].push_back(use);
    }
  }
  uses.erase("");
  share_uses_of_slots(stored_to, uses);
  return uses;
}

std::span<const Code::SignUse> IrCode::sign_uses(std::string_view name) const {
  const SignUses& uses = sign_uses_.get([&] { return find_sign_uses(); });
  const auto found = uses.find(name);
  return found != uses.end() ? found->second : std::span<const SignUse>();
}

bool IrCode::mentions(std::string_view symbol) const {
  return std::ranges::any_of(instructions, [&](const Instruction& instruction) {
    return instruction.operands.find('@') != std::string_view::npos &&
           std::ranges::any_of(tokens_of(instruction.operands), [&](const Token& token) {
             return token.text.starts_with('@') && unquoted(token.text) == symbol;
           });
  });
}

std::string IrCode::outline() const {
  std::string text;
  for (Index at = 0; at < instructions.size(); ++at) {
    text.append(instructions[at].name()).push_back(' ');
    if (!is_terminator(at)) continue;
    for (const std::string_view name : values_in(tokens_of(instructions[at].operands))) {
      if (const auto block = blocks.find(name.substr(1)); block != blocks.end())
        text += '>' + std::to_string(block->second);
    }
    text += '\n';
  }
  return text;
}

}  // namespace plumbline::llvm_ir
