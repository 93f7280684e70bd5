#pragma once

#include <cstdint>

#include "model/code.h"

namespace plumbline::cubin {

/// The opcode is in the low bits of an instruction's first two bytes, below its guard.
constexpr uint16_t kOpcodeBits = 0xfff;
constexpr uint16_t kNoOperation = 0x918;

/// The kind of an instruction, from its first two bytes. These opcodes were seen to mean nothing
/// else from sm_75 to sm_120; one that is missing only weakens the checks. A generic `ST` or
/// `ATOM` is left out, since it may write local or shared memory.
constexpr InstructionKind instruction_kind(uint16_t first_bytes) {
  switch (first_bytes & kOpcodeBits) {
    case 0x95c:  // BPT
      return InstructionKind::kTrap;
    case 0x386:  // STG on sm_75
    case 0x986:  // STG
    case 0x3b5:  // UTMASTG
    case 0x3b6:  // UTMAREDG
    case 0x3a8:  // ATOMG on sm_75
    case 0x3a9:  // ATOMG
    case 0x9a3:  // ATOMG
    case 0x9a8:  // ATOMG
    case 0x98e:  // RED
    case 0x9a6:  // REDG
      return InstructionKind::kWrite;
    default:
      return InstructionKind::kOther;
  }
}

/// Whether it is a `CALL`, by an absolute or a relative address or through a register, or a `BPT`.
constexpr bool leaves_function(uint16_t first_bytes) {
  const uint16_t opcode = first_bytes & kOpcodeBits;
  return opcode == 0x943 || opcode == 0x944 || opcode == 0x343 || opcode == 0x344 ||
         instruction_kind(first_bytes) == InstructionKind::kTrap;
}

}  // namespace plumbline::cubin
