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

std::vector<Range> range_list_of(const llvm::DWARFDie& die) {
  llvm::Expected<llvm::DWARFAddressRangesVector> listed = die.getAddressRanges();
  if (!listed) {
    fail("the ranges of the DIE at {:#x}: {}", die.getOffset(), llvm::toString(listed.takeError()));
  }
  std::vector<Range> ranges;
  for (const llvm::DWARFAddressRange& range : *listed)
    ranges.push_back({range.LowPC, range.HighPC});
  return ranges;
}

void read_attributes(const llvm::DWARFDie& die, CodeDie& code, Dies& dies, NameTally& names) {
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
        dies.range_lists[code.offset] = range_list_of(die);
        // Any number of DIEs may share one list.
        dies.ranges += dies.range_lists[code.offset].size();
        if (dies.ranges > kRangeLimit)
          fail("DIEs have more than the limit of {} ranges", kRangeLimit);
        break;
      default:
        const bool is_address = value.isFormClass(llvm::DWARFFormValue::FC_Address);
        if (uint64_t* field = code.number_field(attribute.Attr, is_address))
          *field = is_address ? dw::toAddress(value, 0) : dw::toUnsigned(value, 0);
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
  if (const std::optional<CodeDie::Tag> tag = code_tag_of(die.getTag())) {
    CodeDie& code = dies.code.emplace_back(around);
    code.offset = die.getOffset();
    code.tag = *tag;
    read_attributes(die, code, dies, names);
    if (tag == CodeDie::Tag::kSubprogram && dies.entry_of(code) != 0) {
      dies.declarations.emplace(code.offset, declarations_of(die, names));
    }
    around.parent = dies.code.size() - 1;
  }
  for (const llvm::DWARFDie& child : die.children()) collect(child, around, depth + 1, dies, names);
}

}  // namespace

Dies read_dies_with_llvm(const SectionFinder& section) {
  llvm::StringMap<std::unique_ptr<llvm::MemoryBuffer>> buffers;
  for (const std::string_view name :
       {".debug_info", ".debug_abbrev", ".debug_str", ".debug_str_offsets", ".debug_line_str",
        ".debug_addr", ".debug_ranges", ".debug_rnglists"}) {
    buffers[name.substr(1)] = llvm::MemoryBuffer::getMemBuffer(section(name), name, false);
  }
  const size_t info_size = buffers["debug_info"]->getBufferSize();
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
    const llvm::DWARFDie root = unit->getUnitDIE(false);
    if (!root) fail("the unit at {:#x} is empty", unit->getOffset());
    ++dies.units;
    collect(root, {.line_program = dw::toSectionOffset(root.find(dw::DW_AT_stmt_list), 0)}, 0, dies,
            names);
    end = unit->getNextUnitOffset();
  }
  if (!complaint.empty()) fail("{}", complaint);
  if (end != info_size) fail("the unit at {:#x} is damaged", end);
  return dies;
}

}  // namespace plumbline::dwarf
