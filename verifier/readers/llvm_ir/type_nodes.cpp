#include "readers/llvm_ir/type_nodes.h"

#include <algorithm>
#include <array>

#include "support/error.h"
#include "support/text.h"

namespace plumbline::llvm_ir {
namespace {

constexpr size_t kElementLimit = 4'000'000;

/// From number 2 on.
constexpr auto kEncodingWords = std::to_array<std::string_view>(
    {"DW_ATE_boolean", "DW_ATE_complex_float", "DW_ATE_float", "DW_ATE_signed",
     "DW_ATE_signed_char", "DW_ATE_unsigned", "DW_ATE_unsigned_char", "DW_ATE_UTF"});

Encoding encoding_in(std::string_view word) {
  if (const std::optional<uint64_t> number = parse_number(word)) return encoding_numbered(*number);
  const auto* found = std::ranges::find(kEncodingWords, word);
  return found != kEncodingWords.end() ? static_cast<Encoding>(found - kEncodingWords.begin() + 1)
                                       : Encoding::kOther;
}

/// A number, with or without its type before it.
std::optional<uint64_t> last_number(std::string_view value) {
  return parse_number(value.substr(value.find_last_of(" \t\r\n") + 1));
}

bool has_flag(const Node& node, std::string_view flag) {
  return node.at("flags").find(flag) != std::string_view::npos;
}

}  // namespace

const DebugType* TypeNodes::type_at(std::string_view value) {
  const DebugType* type = enter(value);
  while (!pending_.empty()) {
    const auto [node, next] = pending_.back();
    pending_.pop_back();
    read(*node, *next);
  }
  table_.complete();
  return type;
}

const DebugType* TypeNodes::enter(std::string_view value) {
  const Node* node = metadata_.node(value);
  if (node == nullptr) return nullptr;
  const DebugType*& known = types_[node];
  if (known == nullptr) known = pending_.emplace_back(node, &table_.add()).second;
  return known;
}

std::vector<const Node*> TypeNodes::elements_of(const Node& node) {
  std::vector<const Node*> elements;
  const Node* list = metadata_.node(node.at("elements"));
  if (list == nullptr) return elements;
  elements_ += list->fields.size();
  if (elements_ > kElementLimit) fail("types have more than the limit of {} parts", kElementLimit);
  for (const Node::Field& field : list->fields) {
    if (const Node* element = metadata_.node(field.value)) elements.push_back(element);
  }
  return elements;
}

void TypeNodes::read(const Node& node, DebugType& type) {
  std::string_view tag = node.at("tag");
  if (tag.empty() && node.kind.ends_with("Type"))
    tag = node.kind == "DIBasicType" ? "base_type" : "other_type";
  type.name = names_.count(node.string("name"));
  set_kind_by_tag(tag, type);
  if (type.kind == DebugType::Kind::kOther || type.kind == DebugType::Kind::kBroken) return;
  const uint64_t bits = last_number(node.at("size")).value_or(0);
  const bool has_members =
      type.kind == DebugType::Kind::kStruct || type.kind == DebugType::Kind::kUnion;
  if (has_members ? !has_flag(node, "FwdDecl") : bits != 0)
    type.size = bits / 8 + (bits % 8 != 0 ? 1 : 0);
  type.stated_alignment = last_number(node.at("align")).value_or(0) / 8;
  type.is_vector = has_flag(node, "Vector");
  if (!has_members) type.target = enter(node.at("baseType"));
  if (type.kind == DebugType::Kind::kBase) type.encoding = encoding_in(node.at("encoding"));
  if (type.is_pointer())
    type.address_class = address_class_numbered(node.number("dwarfAddressSpace"));
  for (const Node* element : elements_of(node)) read_element(*element, type);
}

void TypeNodes::read_element(const Node& node, DebugType& type) {
  const std::string_view tag = node.at("tag");
  if (node.kind == "DISubrange") {
    const std::optional<uint64_t> bound = parse_number(node.at("upperBound"));
    const uint64_t count = parse_number(node.at("count")).value_or(bound ? *bound + 1 : 0);
    type.counts.push_back(count > INT64_MAX ? 0 : count);
  } else if (node.kind == "DIEnumerator") {
    type.enumerators.push_back({std::string(names_.count(node.string("name"))),
                                static_cast<int64_t>(parse_number(node.at("value")).value_or(0))});
  } else if (tag == "DW_TAG_variant_part") {
    read_variant_part(node, type);
  } else if (tag == "DW_TAG_inheritance") {
    add_member(node, Member::Role::kBase, type);
  } else if (tag == "DW_TAG_member" && !has_flag(node, "StaticMember")) {
    add_member(node, Member::Role::kField, type);
  }
}

void TypeNodes::read_variant_part(const Node& part, DebugType& type) {
  if (const Node* tag = metadata_.node(part.at("discriminator"))) {
    add_member(*tag, Member::Role::kDiscriminator, type);
    merge_discriminator(type);
  }
  for (const Node* variant : elements_of(part)) {
    add_member(*variant, Member::Role::kVariant, type);
    // numba-cuda may wrap the number in a node.
    const Node* wrapped = metadata_.node(variant->at("extraData"));
    if (const auto value =
            last_number(wrapped != nullptr ? wrapped->at("") : variant->at("extraData")))
      type.members.back().discriminant = static_cast<int64_t>(*value);
  }
}

void TypeNodes::add_member(const Node& node, Member::Role role, DebugType& type) {
  Member member{.name = std::string(names_.count(node.string("name"))),
                .type = enter(node.at("baseType")),
                .bit_size = 0,
                .role = role};
  if (!has_flag(node, "Virtual")) member.bit_offset = last_number(node.at("offset")).value_or(0);
  const uint64_t bits = last_number(node.at("size")).value_or(0);
  if (has_flag(node, "BitField")) {
    member.bit_size = bits;
  } else {
    member.stated_bits = bits;
  }
  type.members.push_back(std::move(member));
}

}  // namespace plumbline::llvm_ir
