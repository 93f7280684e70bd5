#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/artifact.h"

/// The DIEs that say where code came from, as two independent libraries read them.
namespace plumbline::dwarf {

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

/// What a subprogram's DIE says of its result and variables. Only LLVM reads this.
struct Declarations {
  /// Empty for void.
  std::string return_type;
  /// Without their owner, and without those of inlined calls.
  std::vector<Variable> variables;
};

struct Dies {
  /// By rising offset.
  std::vector<CodeDie> code;
  /// Of each subprogram that has code, by its offset.
  std::map<uint64_t, Declarations> declarations;
  size_t units = 0;
  /// Of every tag.
  size_t total = 0;
};

constexpr size_t kDieDepthLimit = 2048;

/// With addresses as readers/dwarf/address.h has them.
struct Sections {
  std::string_view info;
  std::string_view abbrev;
  std::string_view strings;
};

Dies read_dies_with_llvm(const Sections& sections);
/// `bytes` are an ELF executable that needs no relocation.
Dies read_dies_with_libdwarf(std::string_view bytes);

/// The first difference, if there is one.
std::optional<std::string> first_difference(const Dies& llvm, const Dies& libdwarf);

}  // namespace plumbline::dwarf
