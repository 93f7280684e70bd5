#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/DebugInfo/DWARF/DWARFFormValue.h>
#include <llvm/Support/MemoryBuffer.h>

#include "readers/dwarf/dies.h"
#include "readers/type_name.h"
#include "support/error.h"

namespace plumbline::dwarf {
namespace {

namespace dw = llvm::dwarf;

uint64_t referenced_offset(const llvm::DWARFDie& die, const llvm::DWARFFormValue& value) {
  const llvm::DWARFDie target = die.getAttributeValueAsReferencedDie(value);
  if (!target) fail("the DIE at {:#x} refers to no DIE", die.getOffset());
  return target.getOffset();
}

void read_attributes(const llvm::DWARFDie& die, CodeDie& code, NameTally& names) {
  for (const llvm::DWARFAttribute& attribute : die.attributes()) {
    const llvm::DWARFFormValue& value = attribute.Value;
    switch (attribute.Attr) {
      case dw::DW_AT_name:
        code.name = names.count(dw::toStringRef(value));
        break;
      case dw::DW_AT_linkage_name:
      case dw::DW_AT_MIPS_linkage_name:
        code.linkage_name = names.count(dw::toStringRef(value));
        break;
      case dw::DW_AT_abstract_origin:
      case dw::DW_AT_specification:
        code.origin = referenced_offset(die, value);
        break;
      case dw::DW_AT_ranges:
        fail("the DIE at {:#x} has a list of ranges, which is not supported", die.getOffset());
      default:
        if (uint64_t* field = code.number_field(attribute.Attr)) {
          *field = value.getForm() == dw::DW_FORM_addr ? dw::toAddress(value, 0)
                                                       : dw::toUnsigned(value, 0);
        }
    }
  }
}

std::string type_name_of(const llvm::DWARFDie& typed, NameTally& names) {
  TypeName name;
  std::optional<llvm::DWARFFormValue> next = typed.findRecursively(dw::DW_AT_type);
  llvm::DWARFDie type = next ? typed.getAttributeValueAsReferencedDie(*next) : llvm::DWARFDie();
  while (type &&
         name.add(dw::TagString(type.getTag()), dw::toStringRef(type.find(dw::DW_AT_name)))) {
    type = type.getAttributeValueAsReferencedDie(dw::DW_AT_type);
  }
  return std::string(names.count(name.text()));
}

void add_variables(const llvm::DWARFDie& scope, size_t depth, std::vector<Variable>& variables,
                   NameTally& names) {
  if (depth > kDieDepthLimit) return;  // `collect` refuses it.
  uint32_t arguments = 0;
  for (const llvm::DWARFDie& child : scope.children()) {
    const dw::Tag tag = child.getTag();
    if (tag == dw::DW_TAG_lexical_block) add_variables(child, depth + 1, variables, names);
    if (tag != dw::DW_TAG_formal_parameter && tag != dw::DW_TAG_variable) continue;
    Variable& variable = variables.emplace_back();
    variable.name = names.count(dw::toStringRef(child.findRecursively(dw::DW_AT_name)));
    variable.scope = scope.getOffset();
    if (tag == dw::DW_TAG_formal_parameter && depth == 0) {
      variable.argument = ++arguments;
      variable.type = type_name_of(child, names);
    }
  }
}

Declarations declarations_of(const llvm::DWARFDie& subprogram, NameTally& names) {
  Declarations declarations{.return_type = type_name_of(subprogram, names)};
  if (declarations.return_type == "void") declarations.return_type.clear();
  add_variables(subprogram, 0, declarations.variables, names);
  return declarations;
}

void collect(const llvm::DWARFDie& die, CodeDie around, size_t depth, Dies& dies,
             NameTally& names) {
  if (depth > kDieDepthLimit) fail("DIEs nest deeper than the limit of {}", kDieDepthLimit);
  ++dies.total;
  const dw::Tag tag = die.getTag();
  if (tag == dw::DW_TAG_subprogram || tag == dw::DW_TAG_inlined_subroutine) {
    CodeDie& code = dies.code.emplace_back(around);
    code.offset = die.getOffset();
    code.is_inlined_call = tag == dw::DW_TAG_inlined_subroutine;
    read_attributes(die, code, names);
    if (!code.is_inlined_call && code.low_pc != 0) {
      dies.declarations.emplace(code.offset, declarations_of(die, names));
    }
    around.parent = dies.code.size() - 1;
  }
  for (const llvm::DWARFDie& child : die.children()) collect(child, around, depth + 1, dies, names);
}

}  // namespace

Dies read_dies_with_llvm(const Sections& sections) {
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> buffers;
  for (const auto& [name, bytes] :
       {std::pair("debug_info", sections.info), std::pair("debug_abbrev", sections.abbrev),
        std::pair("debug_str", sections.strings)}) {
    buffers[name] = llvm::MemoryBuffer::getMemBuffer(bytes, name, false);
  }
  // LLVM is built without exceptions, so its complaints wait here until it has returned.
  std::string complaint;
  const auto complain = [&](llvm::Error error) {
    std::string text = llvm::toString(std::move(error));
    if (complaint.empty()) complaint = std::move(text);
  };
  const auto context = llvm::DWARFContext::create(buffers, 8, true, complain, complain);

  Dies dies;
  NameTally names;
  uint64_t end = 0;
  for (const auto& unit : context->info_section_units()) {
    if (llvm::Error error = unit->tryExtractDIEsIfNeeded(false)) complain(std::move(error));
    if (!complaint.empty()) break;
    if (unit->getVersion() > 3) fail("DWARF version {} is not supported", unit->getVersion());
    const llvm::DWARFDie root = unit->getUnitDIE(false);
    if (!root) fail("the unit at {:#x} is empty", unit->getOffset());
    ++dies.units;
    collect(root, {.line_program = dw::toSectionOffset(root.find(dw::DW_AT_stmt_list), 0)}, 0, dies,
            names);
    end = unit->getNextUnitOffset();
  }
  if (!complaint.empty()) fail("{}", complaint);
  if (end != sections.info.size()) fail("the unit at {:#x} is damaged", end);
  return dies;
}

}  // namespace plumbline::dwarf
