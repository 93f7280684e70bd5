#include "readers/dwarf/types_llvm.h"

#include <llvm/DebugInfo/DWARF/DWARFFormValue.h>
#include <llvm/DebugInfo/DWARF/DWARFUnit.h>
#include <llvm/Support/LEB128.h>

#include <algorithm>

#include "readers/dwarf/attributes_llvm.h"

namespace plumbline::dwarf {
namespace {

namespace dw = llvm::dwarf;

/// A number, or an expression that only adds one.
std::optional<uint64_t> member_offset_in(const llvm::DWARFFormValue& value) {
  const auto block = value.getAsBlock();
  if (!block) return constant_in(value);
  if (block->size() < 2 || block->front() != dw::DW_OP_plus_uconst) return std::nullopt;
  unsigned length = 0;
  const uint64_t offset = llvm::decodeULEB128(block->data() + 1, &length, block->end());
  return length + 1 == block->size() ? std::optional(offset) : std::nullopt;
}

uint64_t count_of_subrange(const llvm::DWARFDie& subrange) {
  const std::optional<llvm::DWARFFormValue> count = subrange.find(dw::DW_AT_count);
  const std::optional<llvm::DWARFFormValue> bound =
      count ? count : subrange.find(dw::DW_AT_upper_bound);
  if (!bound || !bound->isFormClass(llvm::DWARFFormValue::FC_Constant) || constant_in(*bound) < 0)
    return 0;
  return static_cast<uint64_t>(constant_in(*bound)) + (count ? 0 : 1);
}

}  // namespace

int64_t constant_in(const llvm::DWARFFormValue& value) {
  return static_cast<int64_t>(value.getRawUValue());
}

const DebugType* TypeReader::type_at(const llvm::DWARFDie& die,
                                     const llvm::DWARFFormValue& reference) {
  const DebugType* type = enter(die, reference);
  while (!pending_.empty()) {
    const Pending next = pending_.back();
    pending_.pop_back();
    read(next.unit->getDIEForOffset(next.offset), *next.type);
  }
  return type;
}

const DebugType* TypeReader::enter(const llvm::DWARFDie& die,
                                   const llvm::DWARFFormValue& reference) {
  const llvm::DWARFDie target = die.getAttributeValueAsReferencedDie(reference);
  return by_offset_.get(target ? target.getOffset() : UINT64_MAX, [&] {
    DebugType& type = table_.add({.kind = DebugType::Kind::kBroken});
    if (target) pending_.push_back({target.getDwarfUnit(), target.getOffset(), &type});
    return &type;
  });
}

void TypeReader::read(const llvm::DWARFDie& die, DebugType& type) {
  set_kind_by_tag(dw::TagString(die.getTag()), type);
  if (type.kind == DebugType::Kind::kBroken) return;
  if (type.is_pointer()) type.address_class = AddressClass::kNone;
  if (type.kind == DebugType::Kind::kBase) type.encoding = Encoding::kOther;
  for (AttributeReader attribute(die); attribute.advance();) {
    const llvm::DWARFFormValue& value = attribute.value();
    switch (attribute.name()) {
      case dw::DW_AT_name:
        if (type.name.empty()) type.name = names_.count(dw::toStringRef(value));
        break;
      case dw::DW_AT_type:
        if (type.kind != DebugType::Kind::kOther) type.target = enter(die, value);
        break;
      case dw::DW_AT_byte_size:
        type.size = constant_in(value);
        break;
      case dw::DW_AT_encoding:
        if (type.encoding) type.encoding = encoding_numbered(constant_in(value));
        break;
      case dw::DW_AT_address_class:
        if (type.address_class) type.address_class = address_class_numbered(constant_in(value));
        break;
      case dw::DW_AT_alignment:
        type.stated_alignment = constant_in(value);
        break;
      default:
        type.is_vector = type.is_vector || attribute.name() == dw::DW_AT_GNU_vector;
    }
  }
  for (const llvm::DWARFDie& child : die.children()) read_child(child, type);
}

void TypeReader::read_child(const llvm::DWARFDie& child, DebugType& type) {
  switch (child.getTag()) {
    case dw::DW_TAG_member:
      return add_member(child, Member::Role::kField, type);
    case dw::DW_TAG_inheritance:
      return add_member(child, Member::Role::kBase, type);
    case dw::DW_TAG_variant_part:
      return read_variant_part(child, type);
    case dw::DW_TAG_subrange_type:
      return type.counts.push_back(count_of_subrange(child));
    case dw::DW_TAG_enumerator:
      return type.enumerators.push_back(
          {std::string(names_.count(dw::toStringRef(child.find(dw::DW_AT_name)))),
           constant_in(child.find(dw::DW_AT_const_value).value_or(llvm::DWARFFormValue()))});
    default:
      return;
  }
}

void TypeReader::read_variant_part(const llvm::DWARFDie& part, DebugType& type) {
  if (const llvm::DWARFDie tag = part.getAttributeValueAsReferencedDie(dw::DW_AT_discr)) {
    add_member(tag, Member::Role::kDiscriminator, type);
    merge_discriminator(type);
  }
  for (const llvm::DWARFDie& variant : part.children()) {
    if (variant.getTag() != dw::DW_TAG_variant) continue;
    const size_t first = type.members.size();
    for (const llvm::DWARFDie& child : variant.children()) {
      if (child.getTag() == dw::DW_TAG_member) add_member(child, Member::Role::kVariant, type);
    }
    if (const std::optional<llvm::DWARFFormValue> value = variant.find(dw::DW_AT_discr_value)) {
      for (size_t index = first; index < type.members.size(); ++index)
        type.members[index].discriminant = constant_in(*value);
    }
  }
}

void TypeReader::add_member(const llvm::DWARFDie& die, Member::Role role, DebugType& type) {
  Member member{.bit_offset = 0, .bit_size = 0, .role = role};
  std::optional<uint64_t> bytes;
  std::optional<uint64_t> bits;
  // DWARF 2 counts from the most significant bit of a unit of storage.
  std::optional<uint64_t> bits_above;
  uint64_t unit_size = 0;
  for (AttributeReader attribute(die); attribute.advance();) {
    const llvm::DWARFFormValue& value = attribute.value();
    switch (attribute.name()) {
      case dw::DW_AT_name:
        member.name = names_.count(dw::toStringRef(value));
        break;
      case dw::DW_AT_type:
        member.type = enter(die, value);
        break;
      case dw::DW_AT_data_member_location:
        bytes = member_offset_in(value);
        member.bit_offset = bytes ? std::optional(*bytes * 8) : std::nullopt;
        break;
      case dw::DW_AT_data_bit_offset:
        bits = constant_in(value);
        break;
      case dw::DW_AT_bit_offset:
        bits_above = constant_in(value);
        break;
      case dw::DW_AT_bit_size:
        member.bit_size = constant_in(value);
        break;
      case dw::DW_AT_byte_size:
        unit_size = constant_in(value);
        break;
      case dw::DW_AT_declaration:
        return;  // A static member.
      default:
        break;
    }
  }
  if (bits_above) {
    member.bit_offset =
        (bytes.value_or(0) + unit_size) * 8 - *bits_above - member.bit_size.value_or(0);
  }
  member.has_two_offsets = bits && bytes && member.bit_offset != bits;
  if (bits) member.bit_offset = bits;
  type.members.push_back(std::move(member));
}

}  // namespace plumbline::dwarf
