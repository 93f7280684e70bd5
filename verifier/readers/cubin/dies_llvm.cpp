#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/DebugInfo/DWARF/DWARFFormValue.h>
#include <llvm/Support/MemoryBuffer.h>

#include "readers/cubin/dies.h"
#include "support/error.h"

namespace plumbline::cubin {
namespace {

namespace dwarf = llvm::dwarf;

uint64_t referenced_offset(const llvm::DWARFDie& die, const llvm::DWARFFormValue& value) {
  const llvm::DWARFDie target = die.getAttributeValueAsReferencedDie(value);
  if (!target) fail("the DIE at {:#x} refers to no DIE", die.getOffset());
  return target.getOffset();
}

void read_attributes(const llvm::DWARFDie& die, CodeDie& code) {
  for (const llvm::DWARFAttribute& attribute : die.attributes()) {
    const llvm::DWARFFormValue& value = attribute.Value;
    switch (attribute.Attr) {
      case dwarf::DW_AT_name:
        code.name = dwarf::toStringRef(value);
        break;
      case dwarf::DW_AT_linkage_name:
      case dwarf::DW_AT_MIPS_linkage_name:
        code.linkage_name = dwarf::toStringRef(value);
        break;
      case dwarf::DW_AT_abstract_origin:
      case dwarf::DW_AT_specification:
        code.origin = referenced_offset(die, value);
        break;
      case dwarf::DW_AT_ranges:
        fail("the DIE at {:#x} has a list of ranges, which is not supported", die.getOffset());
      default:
        if (uint64_t* field = code.number_field(attribute.Attr)) {
          *field = value.getForm() == dwarf::DW_FORM_addr ? dwarf::toAddress(value, 0)
                                                          : dwarf::toUnsigned(value, 0);
        }
    }
  }
}

void collect(const llvm::DWARFDie& die, CodeDie around, size_t depth, Dies& dies) {
  if (depth > kDieDepthLimit) fail("DIEs nest deeper than the limit of {}", kDieDepthLimit);
  ++dies.total;
  const dwarf::Tag tag = die.getTag();
  if (tag == dwarf::DW_TAG_subprogram || tag == dwarf::DW_TAG_inlined_subroutine) {
    CodeDie& code = dies.code.emplace_back(around);
    code.offset = die.getOffset();
    code.is_inlined_call = tag == dwarf::DW_TAG_inlined_subroutine;
    read_attributes(die, code);
    around.parent = dies.code.size() - 1;
  }
  for (const llvm::DWARFDie& child : die.children()) collect(child, around, depth + 1, dies);
}

}  // namespace

Dies read_dies_with_llvm(const ElfImage& image) {
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> sections;
  for (const std::string name : {"debug_info", "debug_abbrev", "debug_str"}) {
    sections[name] = llvm::MemoryBuffer::getMemBuffer(image.bytes_of("." + name), name, false);
  }
  // LLVM is built without exceptions, so its complaints wait here until it has returned.
  std::string complaint;
  const auto complain = [&](llvm::Error error) {
    std::string text = llvm::toString(std::move(error));
    if (complaint.empty()) complaint = std::move(text);
  };
  const auto context = llvm::DWARFContext::create(sections, 8, true, complain, complain);

  Dies dies;
  uint64_t end = 0;
  for (const auto& unit : context->info_section_units()) {
    if (llvm::Error error = unit->tryExtractDIEsIfNeeded(false)) complain(std::move(error));
    if (!complaint.empty()) break;
    if (unit->getVersion() > 3) fail("DWARF version {} is not supported", unit->getVersion());
    const llvm::DWARFDie root = unit->getUnitDIE(false);
    if (!root) fail("the unit at {:#x} is empty", unit->getOffset());
    ++dies.units;
    collect(root, {.line_program = dwarf::toSectionOffset(root.find(dwarf::DW_AT_stmt_list), 0)}, 0,
            dies);
    end = unit->getNextUnitOffset();
  }
  if (!complaint.empty()) fail("{}", complaint);
  if (end != image.bytes_of(".debug_info").size()) fail("the unit at {:#x} is damaged", end);
  return dies;
}

}  // namespace plumbline::cubin
