#include "model/debug_type.h"

#include <algorithm>
#include <array>
#include <bit>

#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

using Kind = DebugType::Kind;

constexpr auto kAddressClassNames = std::to_array<std::string_view>(
    {"none", "code", "register", "special-register", "constant", "global", "local", "parameter",
     "shared", "surface", "texture", "sampler", "generic", "unknown"});
constexpr auto kEncodingNames =
    std::to_array<std::string_view>({"other", "boolean", "complex", "float", "signed",
                                     "signed-char", "unsigned", "unsigned-char", "utf", "bits"});
constexpr auto kRoleNames =
    std::to_array<std::string_view>({"field", "base", "discriminator", "variant"});
constexpr auto kTypeKindNames =
    std::to_array<std::string_view>({"base", "pointer", "reference", "typedef", "qualifier",
                                     "array", "struct", "union", "enum", "other", "broken"});

struct TypeTag {
  std::string_view tag;
  Kind kind;
};

constexpr auto kTypeTags = std::to_array<TypeTag>({
    {"base_type", Kind::kBase},
    {"pointer_type", Kind::kPointer},
    {"reference_type", Kind::kReference},
    {"rvalue_reference_type", Kind::kReference},
    {"typedef", Kind::kTypedef},
    {"const_type", Kind::kQualifier},
    {"volatile_type", Kind::kQualifier},
    {"restrict_type", Kind::kQualifier},
    {"atomic_type", Kind::kQualifier},
    {"array_type", Kind::kArray},
    {"structure_type", Kind::kStruct},
    {"class_type", Kind::kStruct},
    {"union_type", Kind::kUnion},
    {"enumeration_type", Kind::kEnum},
    {"template_alias", Kind::kTypedef},
});

/// Only a cycle comes this far.
constexpr int kStepLimit = 64;
constexpr uint64_t kPointerSize = 8;
constexpr uint64_t kLargestAlignment = 16;
/// More than any memory holds, and still countable in bits.
constexpr uint64_t kLargestSize = uint64_t{1} << 56;

uint64_t array_size(const DebugType& array) {
  uint64_t size = size_of(array.target);
  for (const uint64_t count : array.counts)
    size = count != 0 && size > kLargestSize / count ? kLargestSize : size * count;
  return size;
}

std::string bounds_of(const DebugType& array) {
  return join(array.counts, "][",
              [](uint64_t count) { return count != 0 ? std::to_string(count) : ""; });
}

/// Sets the layout of an alias or an array, once its target is complete.
void take_layout_of_target(DebugType& own) {
  if (own.target != nullptr && own.target->size && (own.is_alias() || !own.size))
    own.size = own.is_alias() ? size_of(own.target) : array_size(own);
  own.alignment = own.target != nullptr ? own.target->alignment : 1;
  own.data_bits =
      own.is_alias() && own.target != nullptr ? own.target->data_bits : size_of(&own) * 8;
}

std::string name_of(const DebugType* type, bool is_full) {
  std::string prefix;
  std::string suffix;
  for (int step = 0; type != nullptr && step < kStepLimit; ++step, type = type->target) {
    if (type->is_pointer()) {
      suffix.insert(0, type->kind == Kind::kPointer ? "*" : "&");
    } else if (type->kind == Kind::kArray && type->name.empty()) {
      suffix.insert(0, "[" + (is_full ? bounds_of(*type) : "") + "]");
    } else if (is_full && type->kind == Kind::kQualifier) {
      const bool is_behind = type->target != nullptr && type->target->is_pointer();
      is_behind ? suffix.insert(0, " " + type->name) : prefix.append(type->name + " ");
    } else if (is_full || !type->is_alias()) {
      return prefix.append(type->name.empty() ? "<unnamed>" : type->name).append(suffix);
    }
  }
  return prefix + "void" + suffix;
}

}  // namespace

AddressClass address_class_numbered(uint64_t number) {
  return static_cast<AddressClass>(std::min(number, static_cast<uint64_t>(AddressClass::kUnknown)));
}

std::string_view to_string(AddressClass address_class) {
  return kAddressClassNames.at(static_cast<size_t>(address_class));
}

std::optional<AddressClass> parse_address_class(std::string_view name) {
  return enum_named<AddressClass>(kAddressClassNames, name);
}

Encoding encoding_numbered(uint64_t number) {
  constexpr uint64_t kUtf = 0x10;
  if (number >= 2 && number <= 8) return static_cast<Encoding>(number - 1);
  return number == kUtf ? Encoding::kUtf : Encoding::kOther;
}

std::string_view to_string(Encoding encoding) {
  return kEncodingNames.at(static_cast<size_t>(encoding));
}

std::optional<Encoding> parse_encoding(std::string_view name) {
  return enum_named<Encoding>(kEncodingNames, name);
}

bool is_signed(Encoding encoding) {
  return encoding == Encoding::kSigned || encoding == Encoding::kSignedChar;
}

bool is_unsigned(Encoding encoding) {
  return encoding == Encoding::kUnsigned || encoding == Encoding::kUnsignedChar;
}

std::string_view to_string(Member::Role role) {
  return kRoleNames.at(static_cast<size_t>(role));
}

std::optional<Member::Role> parse_member_role(std::string_view name) {
  return enum_named<Member::Role>(kRoleNames, name);
}

std::string_view to_string(DebugType::Kind kind) {
  return kTypeKindNames.at(static_cast<size_t>(kind));
}

std::optional<DebugType::Kind> parse_type_kind(std::string_view name) {
  return enum_named<Kind>(kTypeKindNames, name);
}

void set_kind_by_tag(std::string_view tag, DebugType& type) {
  constexpr std::string_view kPrefix = "DW_TAG_";
  tag.remove_prefix(tag.starts_with(kPrefix) ? kPrefix.size() : 0);
  const auto* known = std::ranges::find(kTypeTags, tag, &TypeTag::tag);
  if (known == kTypeTags.end()) {
    type.kind = tag.ends_with("_type") ? Kind::kOther : Kind::kBroken;
    return;
  }
  type.kind = known->kind;
  if (type.kind == Kind::kQualifier) type.name = tag.substr(0, tag.find('_'));
}

void merge_discriminator(DebugType& type) {
  if (type.members.empty() || type.members.back().role != Member::Role::kDiscriminator) return;
  const Member& last = type.members.back();
  const auto same = std::ranges::find_if(type.members, [&](const Member& one) {
    return one.name == last.name && one.bit_offset == last.bit_offset;
  });
  same->role = Member::Role::kDiscriminator;
  if (&*same != &last) type.members.pop_back();
}

const DebugType* stripped(const DebugType* type) {
  for (int step = 0; type != nullptr && type->is_alias() && step < kStepLimit; ++step)
    type = type->target;
  return type;
}

uint64_t size_of(const DebugType* type) {
  return type != nullptr ? std::min(type->size.value_or(0), kLargestSize) : 0;
}

uint64_t data_bits_of(const Member& member) {
  if (member.bit_size > 0U) return member.bit_size.value_or(0);
  // nvcc writes a bit-field of no width as an unnamed number.
  if (member.type == nullptr ||
      (member.name.empty() && member.role == Member::Role::kField &&
       stripped(member.type) != nullptr && stripped(member.type)->encoding))
    return 0;
  return member.type->data_bits;
}

std::string plain_name(const DebugType* type) {
  return name_of(type, false);
}

std::string full_name(const DebugType* type) {
  return name_of(type, true);
}

DebugType& TypeTable::add(DebugType type) {
  type.index = static_cast<uint32_t>(types_->size());
  return types_->emplace_back(std::move(type));
}

void TypeTable::complete() {
  const size_t first = progress_.size();
  progress_.resize(types_->size());
  for (size_t index = first; index < types_->size(); ++index) complete(&(*types_)[index], 0);
}

void TypeTable::complete(const DebugType* type, size_t depth) {
  if (type == nullptr || progress_[type->index] == Progress::kDone) return;
  DebugType& own = (*types_)[type->index];
  if (progress_[own.index] == Progress::kStarted) {
    own.contains_itself = true;
    return;
  }
  if (depth > kTypeDepthLimit) fail("types nest deeper than the limit of {}", kTypeDepthLimit);
  progress_[own.index] = Progress::kStarted;
  if (own.is_alias() || own.kind == Kind::kArray) {
    complete(own.target, depth + 1);
    take_layout_of_target(own);
  } else if (own.kind == Kind::kStruct || own.kind == Kind::kUnion) {
    complete_members(own, depth);
  } else {
    if (own.is_pointer() && !own.size) own.size = kPointerSize;
    const uint64_t part = size_of(&own) / (own.encoding == Encoding::kComplex ? 2 : 1);
    own.alignment = std::clamp<uint64_t>(std::bit_floor(part), 1, kLargestAlignment);
    own.data_bits = size_of(&own) * 8;
  }
  progress_[own.index] = Progress::kDone;
}

void TypeTable::complete_members(DebugType& type, size_t depth) {
  bool is_packed = false;
  for (Member& member : type.members) {
    complete(member.type, depth + 1);
    if (member.type == nullptr || !member.bit_offset) continue;
    const uint64_t offset = *member.bit_offset;
    // Producers differ on whether a bit-field as wide as its type is one.
    if (member.bit_size == size_of(member.type) * 8 && offset % 8 == 0) member.bit_size = 0;
    is_packed = is_packed || (member.bit_size == 0U && offset / 8 % member.type->alignment != 0);
    type.alignment = std::max(type.alignment, member.type->alignment);
    if (const uint64_t bits = data_bits_of(member); bits != 0)
      type.data_bits = std::max(type.data_bits, offset + bits);
  }
  if (is_packed) type.alignment = 1;
}

}  // namespace plumbline
