#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/byte_cursor.h"

/// Line programs of DWARF 2 to 5 (section 6.2). No library lets a vendor's opcodes through.
namespace plumbline::dwarf {

/// The sections that version 5 may keep paths in.
struct PathSections {
  std::string_view strings;
  std::string_view line_strings;
};

struct LineHeader {
  struct File {
    std::string directory;
    std::string_view name;
  };

  uint8_t address_step = 0;
  int8_t line_base = 0;
  uint8_t line_range = 0;
  uint8_t opcode_base = 0;
  std::string_view operand_counts;
  std::vector<File> files;
  /// The number of the first of those: 0 from version 5, and 1 before.
  uint64_t first_file = 1;
  /// What a vendor has put after the files.
  std::string_view extension;
};

struct LineProgram {
  LineHeader header;
  std::string_view opcodes;
};

/// The next one of a section.
LineProgram read_line_program(ByteCursor& section, const PathSections& paths);

struct LineRegisters {
  uint64_t address = 0;
  uint64_t file = 1;
  uint32_t line = 1;
};

/// Is told what a program does.
class LineListener {
 public:
  virtual ~LineListener() = default;

  virtual void on_row(const LineRegisters& registers) = 0;
  /// After `DW_LNS_advance_pc`, which makes no row.
  virtual void on_advance(const LineRegisters& registers) = 0;
  virtual void on_sequence_end(const LineRegisters& registers) = 0;
  /// An extended opcode that DWARF does not define.
  virtual void on_vendor_opcode(uint8_t opcode, ByteCursor& operands) = 0;
};

void run(const LineProgram& program, LineListener& listener);

}  // namespace plumbline::dwarf
