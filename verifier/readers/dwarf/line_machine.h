#pragma once

#include <dwarf.h>

#include <cstdint>
#include <utility>

#include "readers/dwarf/line_program.h"
#include "support/byte_cursor.h"

namespace plumbline::dwarf {

struct LineRegisters {
  uint64_t address = 0;
  uint64_t file = 1;
  uint32_t line = 1;
};

/// Runs a line program, and tells the listener what it does:
/// - `on_row(registers)` and `on_sequence_end(registers)`;
/// - `on_advance(registers)` after `DW_LNS_advance_pc`, which makes no row;
/// - `on_vendor_opcode(opcode, operands)` for an extended opcode that DWARF does not define.
template <typename Listener>
class LineMachine {
 public:
  LineMachine(const LineProgram& program, Listener& listener)
      : header_(program.header), in_(program.opcodes), listener_(listener) {}

  [[gnu::flatten]] void run() {
    while (!in_.at_end()) {
      const uint8_t opcode = in_.byte();
      if (opcode >= header_.opcode_base) {
        const int special = opcode - header_.opcode_base;
        advance(special / header_.line_range);
        registers_.line += header_.line_base + special % header_.line_range;
        listener_.on_row(registers_);
      } else if (opcode == 0) {
        run_extended(ByteCursor(in_.take(in_.uleb())));
      } else {
        run_standard(opcode);
      }
    }
  }

 private:
  void advance(uint64_t steps) { registers_.address += steps * header_.address_step; }

  void run_standard(uint8_t opcode) {
    switch (opcode) {
      case DW_LNS_copy:
        return listener_.on_row(registers_);
      case DW_LNS_advance_pc:
        advance(in_.uleb());
        return listener_.on_advance(registers_);
      case DW_LNS_advance_line:
        registers_.line += static_cast<uint32_t>(in_.sleb());
        return;
      case DW_LNS_set_file:
        registers_.file = in_.uleb();
        return;
      case DW_LNS_const_add_pc:
        return advance((255 - header_.opcode_base) / header_.line_range);
      case DW_LNS_fixed_advance_pc:
        registers_.address += in_.fixed<uint16_t>();
        return;
      default:
        for (auto left = static_cast<uint8_t>(header_.operand_counts[opcode - 1]); left > 0; --left)
          in_.uleb();
    }
  }

  void run_extended(ByteCursor operands) {
    switch (const uint8_t opcode = operands.byte()) {
      case DW_LNE_end_sequence:
        return listener_.on_sequence_end(std::exchange(registers_, {}));
      case DW_LNE_set_address:
        registers_.address = operands.fixed<uint64_t>();
        return;
      case DW_LNE_set_discriminator:
        return;
      default:
        listener_.on_vendor_opcode(opcode, operands);
    }
  }

  const LineHeader& header_;
  ByteCursor in_;
  Listener& listener_;
  LineRegisters registers_;
};

}  // namespace plumbline::dwarf
