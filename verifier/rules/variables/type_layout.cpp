#include <algorithm>
#include <bit>

#include <fmt/core.h>

#include "model/compare_types.h"
#include "rules/rule.h"
#include "support/text.h"

namespace plumbline::rules {
namespace {

/// Empty if the type is sound, its members aside.
std::string fault_of_size(const DebugType& type) {
  const uint64_t size = size_of(&type);
  if (type.kind == DebugType::Kind::kBroken) return "refers to something that is no type";
  if (type.contains_itself) return "contains itself";
  if ((type.is_pointer() && size != 4 && size != 8) ||
      (type.kind == DebugType::Kind::kBase && !std::has_single_bit(size) &&
       type.encoding != Encoding::kUnsigned && size < 8))
    return fmt::format("has {}", counted(size, "byte"));
  if (type.stated_alignment != 0 && type.kind == DebugType::Kind::kStruct &&
      size % type.stated_alignment != 0) {
    return fmt::format("has {}, which is no multiple of its alignment of {}", counted(size, "byte"),
                       type.stated_alignment);
  }
  if (type.kind != DebugType::Kind::kArray || type.is_vector) return "";
  uint64_t whole = size_of(type.target);
  for (const uint64_t count : type.counts) whole *= count;
  if (whole == 0 || whole == size) return "";
  return fmt::format("has {}, but its elements take {}", counted(size, "byte"), whole);
}

bool fits_in_size(int64_t value, uint64_t size) {
  if (size == 0 || size >= 8) return true;
  const int64_t limit = int64_t{1} << (size * 8);
  return value >= -limit / 2 && value < limit;
}

std::string fault_of_member(const Member& member, const DebugType& whole, bool is_never_packed) {
  if (member.type == nullptr) return "has no type";
  if (member.has_two_offsets)
    return "has a bit offset and a byte offset, of which a debugger takes the second";
  const uint64_t bits = size_of(member.type) * 8;
  if (member.stated_bits != 0 && bits != 0 && member.stated_bits != bits)
    return fmt::format("has {}, but its type has {}", counted(member.stated_bits, "bit"), bits);
  if (!member.bit_offset || data_bits_of(member) == 0) return "";
  const uint64_t offset = *member.bit_offset;
  const uint64_t room = size_of(&whole) * 8;
  if (whole.size && (offset > room || data_bits_of(member) > room - offset)) {
    return fmt::format("is at {}, and so ends past the whole of {}", offset_text(offset),
                       counted(room / 8, "byte"));
  }
  if (member.bit_size == 0U && offset % (is_never_packed ? member.type->alignment * 8 : 8) != 0) {
    return fmt::format("is at {}, though its type is aligned to {}", offset_text(offset),
                       counted(member.type->alignment, "byte"));
  }
  return "";
}

/// Variants overlap by design, and an empty member takes no room.
std::vector<std::pair<const Member*, const Member*>> overlapping_members(const DebugType& type) {
  std::vector<const Member*> members;
  for (const Member& member : type.members) {
    if (member.role != Member::Role::kVariant && member.bit_offset && data_bits_of(member) != 0)
      members.push_back(&member);
  }
  std::ranges::sort(members, {}, [](const Member* one) { return std::pair(one->bit_offset, one); });
  std::vector<std::pair<const Member*, const Member*>> clashes;
  for (size_t index = 1; index < members.size(); ++index) {
    const Member* before = members[index - 1];
    if (before->bit_offset.value_or(0) + data_bits_of(*before) > members[index]->bit_offset)
      clashes.emplace_back(before, members[index]);
  }
  return clashes;
}

void check_layout_of(const DebugType& type, const Variable& variable, bool is_never_packed,
                     Findings& findings) {
  const auto report = [&](const std::string& fault, const Member* member = nullptr) {
    const std::string name = abbreviate(full_name(&type), 80);
    findings.push_back(
        {.message = member != nullptr
                        ? fmt::format("{} of {} {}", quoted_name(*member), name, fault)
                        : fmt::format("the type {} {}", name, fault),
         .variable = &variable,
         .type = &type,
         .member = member});
  };
  if (const std::string fault = fault_of_size(type); !fault.empty()) report(fault);
  for (const Enumerator& one : type.enumerators) {
    if (!fits_in_size(one.value, size_of(&type)))
      report(fmt::format("is too small for {} = {}", one.name, one.value));
  }
  for (const Member& member : type.members) {
    if (const std::string fault = fault_of_member(member, type, is_never_packed); !fault.empty())
      report(fault, &member);
  }
  if (type.kind != DebugType::Kind::kStruct || type.members.size() < 2) return;
  for (const auto& [before, member] : overlapping_members(type))
    report(fmt::format("has {} over {}", quoted_name(*member), quoted_name(*before)));
}

void check_type_layout(const FunctionSubject& subject, Findings& findings) {
  const bool is_never_packed = is_compiled_from_python(subject.function);
  for (const auto& [type, variable] : subject.variables->types)
    check_layout_of(*type, *variable, is_never_packed, findings);
}

}  // namespace

extern constexpr Rule kTypeLayout = {
    .id = "type-layout",
    .severity = Severity::kError,
    .summary = "The sizes and offsets within a type agree with each other.",
    .explanation =
        "A member lies inside its struct and overlaps no other, an array is as large as its "
        "elements, an enumerator fits, and no type contains itself. Otherwise a debugger prints "
        "the bytes of a neighbour. Unions, variants and empty members may overlap. In Python, "
        "which has no packed structs, each member is aligned too; for other languages see "
        "misaligned-member.",
    .needs = Need::kVariables,
    .judge_function = check_type_layout,
};

}  // namespace plumbline::rules
