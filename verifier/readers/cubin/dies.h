#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "readers/cubin/elf_image.h"

/// The DIEs that say where code came from, as two independent libraries read them.
namespace plumbline::cubin {

/// A subprogram or an inlined subroutine, with its attributes as written.
struct CodeDie {
  uint64_t offset = 0;
  bool is_inlined_call = false;
  /// The index of the nearest CodeDie around this one.
  std::optional<size_t> parent;
  /// The offset of the unit's line program, whose files the file numbers count.
  uint64_t line_program = 0;
  std::string name;
  std::string linkage_name;
  /// The offset of the abstract origin or the specification.
  std::optional<uint64_t> origin;
  // Zero where absent.
  uint64_t low_pc = 0;
  uint64_t high_pc = 0;
  uint64_t decl_file = 0;
  uint64_t decl_line = 0;
  uint64_t call_file = 0;
  uint64_t call_line = 0;
  uint64_t call_column = 0;

  bool operator==(const CodeDie&) const = default;
  /// The field above for a DWARF attribute that holds a number or an address, or null.
  uint64_t* number_field(unsigned attribute);
};

struct Dies {
  /// By rising offset.
  std::vector<CodeDie> code;
  size_t units = 0;
  /// Of every tag.
  size_t total = 0;
};

constexpr size_t kDieDepthLimit = 2048;

Dies read_dies_with_llvm(const ElfImage& image);
Dies read_dies_with_libdwarf(const ElfImage& image);

/// The first difference, if there is one.
std::optional<std::string> first_difference(const Dies& llvm, const Dies& libdwarf);

}  // namespace plumbline::cubin
