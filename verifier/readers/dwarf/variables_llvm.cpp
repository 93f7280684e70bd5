#include "readers/dwarf/variables_llvm.h"

#include <algorithm>
#include <iterator>

#include <llvm/DebugInfo/DWARF/DWARFFormValue.h>
#include <llvm/DebugInfo/DWARF/DWARFUnit.h>

#include "readers/dwarf/address.h"
#include "readers/dwarf/attributes_llvm.h"
#include "readers/dwarf/expression.h"
#include "support/byte_cursor.h"
#include "support/error.h"

namespace plumbline::dwarf {
namespace {

namespace dw = llvm::dwarf;

constexpr size_t kVariableOriginLimit = 4;

bool is_variable(const llvm::DWARFDie& die) {
  // A static member is declared as a member.
  return die.getTag() == dw::DW_TAG_variable || die.getTag() == dw::DW_TAG_formal_parameter ||
         die.getTag() == dw::DW_TAG_member;
}

Location everywhere(Storage storage) {
  return {{}, std::move(storage)};
}

/// A float comes as its bytes.
Storage constant_storage(const llvm::DWARFFormValue& value) {
  Storage storage{.kind = Storage::Kind::kConstant};
  const auto block = value.getAsBlock();
  if (block && block->size() <= sizeof storage.offset) {
    std::ranges::copy(*block, reinterpret_cast<uint8_t*>(&storage.offset));
  } else if (!block && value.isFormClass(llvm::DWARFFormValue::FC_Constant)) {
    storage.offset = constant_in(value);
  } else {
    return {.kind = Storage::Kind::kNotUnderstood, .name = "a constant of more than 8 bytes"};
  }
  return storage;
}

}  // namespace

bool VariableReader::read(const llvm::DWARFDie& die, VariableDie& into, size_t origins_followed) {
  into.is_parameter = die.getTag() == dw::DW_TAG_formal_parameter;
  Variable& variable = into.variable;
  for (AttributeReader attribute(die); attribute.advance();) {
    const llvm::DWARFFormValue& value = attribute.value();
    switch (attribute.name()) {
      case dw::DW_AT_name:
        variable.name = names_.count(dw::toStringRef(value));
        break;
      case dw::DW_AT_linkage_name:
      case dw::DW_AT_MIPS_linkage_name:
        into.linkage_name = names_.count(dw::toStringRef(value));
        break;
      case dw::DW_AT_type:
        variable.type = types_.type_at(die, value);
        break;
      case dw::DW_AT_decl_file:
        into.decl_file = constant_in(value);
        break;
      case dw::DW_AT_decl_line:
        variable.line = static_cast<uint32_t>(constant_in(value));
        break;
      case dw::DW_AT_address_class:
        variable.address_class = address_class_numbered(constant_in(value));
        break;
      case dw::DW_AT_artificial:
        variable.is_artificial = true;
        break;
      case dw::DW_AT_location:
        read_location(die, value, variable);
        break;
      case dw::DW_AT_const_value:
        variable.locations = {everywhere(constant_storage(value))};
        break;
      case dw::DW_AT_abstract_origin:
      case dw::DW_AT_specification:
        inherit(die, value, origins_followed, into);
        break;
      case dw::DW_AT_declaration:
        if (origins_followed == 0) return false;
        break;
      default:
        break;
    }
  }
  return true;
}

const VariableReader::Origin& VariableReader::origin_of(const llvm::DWARFDie& die,
                                                        const llvm::DWARFFormValue& reference,
                                                        size_t origins_followed) {
  const uint64_t offset =
      reference.getRawUValue() +
      (reference.getForm() == dw::DW_FORM_ref_addr ? 0 : die.getDwarfUnit()->getOffset());
  if (!origin_offsets_.contains(offset)) {
    const llvm::DWARFDie origin = die.getAttributeValueAsReferencedDie(reference);
    if (!origin || !is_variable(origin) || origins_followed == kVariableOriginLimit)
      fail("the origin of the DIE at {:#x} is not a variable", die.getOffset());
    VariableDie whole;
    read(origin, whole, origins_followed + 1);
    const uint64_t program =
        dw::toSectionOffset(origin.getDwarfUnit()->getUnitDIE().find(dw::DW_AT_stmt_list), 0);
    Variable& variable = whole.variable;
    if (origin_offsets_.insert(offset).second) {
      origins_.push_back({std::move(variable.name), variable.type, whole.decl_file, program,
                          variable.line, variable.is_artificial});
    }
  }
  return origins_[origin_offsets_.insert(offset).first];
}

/// What the DIE says itself comes first.
void VariableReader::inherit(const llvm::DWARFDie& die, const llvm::DWARFFormValue& reference,
                             size_t origins_followed, VariableDie& into) {
  const Origin& origin = origin_of(die, reference, origins_followed);
  Variable& variable = into.variable;
  if (variable.name.empty()) variable.name = names_.count(origin.name);
  if (variable.type == nullptr) variable.type = origin.type;
  if (variable.line == 0) variable.line = origin.line;
  variable.is_artificial = variable.is_artificial || origin.is_artificial;
  if (into.decl_file) return;
  into.decl_file = origin.decl_file;
  into.line_program = origin.line_program;
}

void VariableReader::read_location(const llvm::DWARFDie& die, const llvm::DWARFFormValue& value,
                                   Variable& variable) {
  if (const auto block = value.getAsBlock()) {
    if (block->empty()) return;
    return variable.locations.push_back(everywhere(
        decode_expression({reinterpret_cast<const char*>(block->data()), block->size()})));
  }
  llvm::DWARFUnit& unit = *die.getDwarfUnit();
  if (unit.getVersion() >= 5) {
    return variable.locations.push_back(
        everywhere({.kind = Storage::Kind::kNotUnderstood, .name = "a list of DWARF 5"}));
  }
  variable.has_list = true;
  try {
    read_list(value.getRawUValue(),
              unit.getBaseAddress().value_or(llvm::object::SectionedAddress()).Address);
  } catch (const Error&) {
    listed_.push_back(
        everywhere({.kind = Storage::Kind::kMalformed, .name = "its list runs out of .debug_loc"}));
  }
  variable.locations.insert(variable.locations.end(), std::move_iterator(listed_.begin()),
                            std::move_iterator(listed_.end()));
  listed_.clear();
  // Any number of DIEs may share one list.
  entries_ += variable.locations.size();
  if (entries_ > kRangeLimit) fail("DIEs have more than the limit of {} locations", kRangeLimit);
}

void VariableReader::read_list(uint64_t offset, uint64_t base) {
  ByteCursor in(lists_);
  in.take(offset);
  while (true) {
    const auto begin = in.fixed<uint64_t>();
    const auto end = in.fixed<uint64_t>();
    if (begin == 0 && end == 0) return;
    if (begin == UINT64_MAX) {
      base = end;
      continue;
    }
    // NVIDIA's tools write whole addresses, whatever the base.
    const uint64_t shift = section_of(begin | end) == 0 ? base : 0;
    if (const std::string_view expression = in.take(in.fixed<uint16_t>()); !expression.empty())
      listed_.push_back({{begin + shift, end + shift}, decode_expression(expression)});
  }
}

}  // namespace plumbline::dwarf
