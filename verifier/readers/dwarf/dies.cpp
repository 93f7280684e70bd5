#include "readers/dwarf/dies.h"

#include <dwarf.h>

#include <algorithm>

#include <fmt/core.h>

namespace plumbline::dwarf {

uint64_t* CodeDie::number_field(unsigned attribute) {
  switch (attribute) {
    case DW_AT_low_pc:
      return &low_pc;
    case DW_AT_high_pc:
      return &high_pc;
    case DW_AT_decl_file:
      return &decl_file;
    case DW_AT_decl_line:
      return &decl_line;
    case DW_AT_call_file:
      return &call_file;
    case DW_AT_call_line:
      return &call_line;
    case DW_AT_call_column:
      return &call_column;
    default:
      return nullptr;
  }
}

std::optional<std::string> first_difference(const Dies& llvm, const Dies& libdwarf) {
  const auto [ours, theirs] = std::ranges::mismatch(llvm.code, libdwarf.code);
  if (ours != llvm.code.end() || theirs != libdwarf.code.end()) {
    return fmt::format("LLVM and libdwarf read the DIE at {:#x} differently",
                       (ours != llvm.code.end() ? ours : theirs)->offset);
  }
  if (llvm.units == libdwarf.units && llvm.total == libdwarf.total) return std::nullopt;
  return fmt::format("LLVM reads {} DIEs in {} units, libdwarf {} in {}", llvm.total, llvm.units,
                     libdwarf.total, libdwarf.units);
}

}  // namespace plumbline::dwarf
