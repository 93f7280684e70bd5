#include "model/code.h"

#include <array>

#include "support/text.h"

namespace plumbline {
namespace {

constexpr std::array<std::string_view, 9> kKindNames = {
    "other", "load", "store", "atomic", "assert", "print", "call", "write", "trap"};

}  // namespace

std::string_view to_string(InstructionKind kind) {
  return kKindNames.at(static_cast<size_t>(kind));
}

std::optional<InstructionKind> parse_operation_kind(std::string_view name) {
  const std::optional<InstructionKind> kind = enum_named<InstructionKind>(kKindNames, name);
  return kind >= InstructionKind::kLoad && kind <= InstructionKind::kCall ? kind : std::nullopt;
}

InstructionKind effect_of(InstructionKind operation) {
  switch (operation) {
    case InstructionKind::kStore:
    case InstructionKind::kAtomic:
    case InstructionKind::kPrint:  // It takes a lock.
      return InstructionKind::kWrite;
    case InstructionKind::kAssert:
      return InstructionKind::kTrap;
    default:
      return InstructionKind::kOther;
  }
}

}  // namespace plumbline
