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

}  // namespace plumbline::dwarf
