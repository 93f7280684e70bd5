#include "readers/dwarf/dies.h"

#include <dwarf.h>

#include <algorithm>

#include <fmt/core.h>

namespace plumbline::dwarf {

std::optional<CodeDie::Tag> code_tag_of(unsigned tag) {
  if (tag == DW_TAG_subprogram) return CodeDie::Tag::kSubprogram;
  if (tag == DW_TAG_inlined_subroutine) return CodeDie::Tag::kInlinedCall;
  if (tag == DW_TAG_lexical_block) return CodeDie::Tag::kLexicalBlock;
  return std::nullopt;
}

uint64_t* CodeDie::number_field(unsigned attribute, bool is_address) {
  switch (attribute) {
    case DW_AT_low_pc:
      return &low_pc;
    case DW_AT_high_pc:
      return is_address ? &high_pc : &length;
    case DW_AT_decl_file:
      return &decl_file.emplace();
    case DW_AT_decl_line:
      return &decl_line;
    case DW_AT_call_file:
      return &call_file.emplace();
    case DW_AT_call_line:
      return &call_line;
    case DW_AT_call_column:
      return &call_column;
    default:
      return nullptr;
  }
}

std::vector<Range> Dies::ranges_of(const CodeDie& die) const {
  if (const auto list = range_lists.find(die.offset); list != range_lists.end())
    return list->second;
  return {{die.low_pc, die.length != 0 ? die.low_pc + die.length : die.high_pc}};
}

uint64_t Dies::entry_of(const CodeDie& die) const {
  const auto list = range_lists.find(die.offset);
  if (list == range_lists.end() || list->second.empty()) return die.low_pc;
  return std::ranges::min(list->second, {}, &Range::begin).begin;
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
