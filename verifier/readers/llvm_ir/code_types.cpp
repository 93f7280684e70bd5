#include "readers/llvm_ir/code_types.h"

#include <algorithm>
#include <array>
#include <bit>

#include <fmt/core.h>

#include "support/text.h"

namespace plumbline::llvm_ir {
namespace {

/// A deeper type counts as having no known layout.
constexpr size_t kCodeTypeDepthLimit = 256;

constexpr auto kFloatSizes = std::to_array<std::pair<std::string_view, uint64_t>>(
    {{"half", 2}, {"bfloat", 2}, {"float", 4}, {"double", 8}, {"fp128", 16}});

uint64_t round_up(uint64_t size, uint64_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

/// Takes the bracket at the start with all that it encloses, and gives the latter.
Tokens take_enclosed(Tokens& tokens) {
  const Tokens inside = enclosed(tokens);
  tokens = tokens.subspan(std::min(inside.size() + 2, tokens.size()));
  return inside;
}

uint64_t take_address_space(Tokens& tokens) {
  if (tokens.size() < 4 || tokens.front() != "addrspace") return 0;
  const uint64_t space = parse_number(tokens[2].text).value_or(0);
  tokens = tokens.subspan(4);
  return space;
}

}  // namespace

AddressClass address_class_of_space(uint64_t space) {
  switch (space) {
    case 0:
      return AddressClass::kGeneric;
    case 1:
      return AddressClass::kGlobal;
    case 3:
      return AddressClass::kShared;
    case 4:
      return AddressClass::kConstant;
    case 5:
      return AddressClass::kLocal;
    default:
      return AddressClass::kUnknown;
  }
}

void CodeTypes::note(Tokens entity) {
  if (entity.size() < 4) return;
  if (entity[1] == "datalayout") data_layout_ = unquoted(entity[3].text);
  if (entity[2] == "type") definitions_[entity[0].text].assign(entity.begin() + 3, entity.end());
}

const DebugType* CodeTypes::add(DebugType type) {
  const DebugType& added = table_.add(std::move(type));
  table_.complete();
  return &added;
}

const DebugType* CodeTypes::take(Tokens& tokens, size_t depth) {
  if (tokens.empty() || depth > kCodeTypeDepthLimit) return nullptr;
  const DebugType* type = take_start(tokens, depth);
  while (!tokens.empty()) {
    Tokens rest = tokens;
    if (rest.front() == "(") {
      take_enclosed(tokens);  // The parameters of a function.
      type = nullptr;
      continue;
    }
    const uint64_t space = take_address_space(rest);
    if (rest.empty() || rest.front() != "*") break;
    tokens = rest.subspan(1);
    type = pointer(space, type != nullptr && type->encoding ? type : nullptr);
  }
  return type;
}

const DebugType* CodeTypes::take_start(Tokens& tokens, size_t depth) {
  const Token first = tokens.front();
  if (first.bracket_step() > 0) {
    const Tokens whole = tokens;
    const Tokens inside = take_enclosed(tokens);
    const std::string_view text = text_between(first, whole[whole.size() - tokens.size() - 1]);
    if (const auto found = known_.find(text); found != known_.end()) return found->second;
    const DebugType* type = bracketed(inside, first.text.front(), depth + 1);
    return known_[text] = type;
  }
  tokens = tokens.subspan(1);
  if (first == "ptr") return pointer(take_address_space(tokens), nullptr);
  // What a pointer leads to may hold the struct that is being laid out, and is not needed.
  const bool is_pointed_to =
      !tokens.empty() && (tokens.front() == "*" || tokens.front() == "addrspace");
  if (first.text.starts_with('%')) return is_pointed_to ? nullptr : named(first.text, depth + 1);
  const auto [known, is_new] = known_.try_emplace(first.text);
  if (is_new) known->second = scalar(first.text);
  return known->second;
}

const DebugType* CodeTypes::bracketed(Tokens inside, char bracket, size_t depth) {
  if (bracket == '{') return struct_of(inside, false, depth);
  if (!inside.empty() && inside.front() == "{") return struct_of(enclosed(inside), true, depth);
  const std::optional<uint64_t> count =
      inside.size() > 2 ? parse_number(inside[0].text) : std::nullopt;
  if (!count) return nullptr;
  Tokens element = inside.subspan(2);
  return array_of(take(element, depth), *count, bracket == '<');
}

const DebugType* CodeTypes::array_of(const DebugType* element, uint64_t count, bool is_vector) {
  if (element == nullptr || count > UINT32_MAX || size_of(element) > UINT32_MAX) return nullptr;
  const uint64_t size = size_of(element) * count;
  const uint64_t padded = is_vector ? std::bit_ceil(size % (UINT64_MAX / 2)) : size;
  return add({.kind = DebugType::Kind::kArray,
              .size = padded,
              .target = element,
              .counts = {count},
              .stated_alignment = is_vector ? padded : element->stated_alignment,
              .is_vector = is_vector});
}

const DebugType* CodeTypes::struct_of(Tokens fields, bool is_packed, size_t depth) {
  DebugType type{.kind = DebugType::Kind::kStruct, .stated_alignment = 1};
  uint64_t size = 0;
  for (Tokens field : split_at_commas(fields)) {
    const DebugType* own = take(field, depth);
    if (own == nullptr) return nullptr;
    const uint64_t alignment = is_packed ? 1 : own->stated_alignment;
    size = round_up(size, alignment);
    type.members.push_back({.type = own, .bit_offset = size * 8, .bit_size = 0});
    type.stated_alignment = std::max(type.stated_alignment, alignment);
    size += size_of(own);
  }
  type.size = round_up(size, type.stated_alignment);
  return add(std::move(type));
}

const DebugType* CodeTypes::named(std::string_view name, size_t depth) {
  const auto definition = definitions_.find(name);
  // It stays null while it is laid out, which ends a cycle.
  if (definition != definitions_.end() && known_.try_emplace(name).second) {
    Tokens tokens = definition->second;
    const DebugType* type = take(tokens, depth);
    known_[name] = type;
  }
  return definition != definitions_.end() ? known_[name] : nullptr;
}

const DebugType* CodeTypes::scalar(std::string_view word) {
  const auto* real =
      std::ranges::find_if(kFloatSizes, [&](const auto& one) { return one.first == word; });
  const std::optional<uint32_t> bits =
      word.starts_with('i') ? number_in<uint32_t>(word.substr(1)) : std::nullopt;
  if (real == kFloatSizes.end() && !bits) return nullptr;
  const uint64_t bytes = bits ? (uint64_t{*bits} + 7) / 8 : real->second;
  const bool aligns_wide = !bits || data_layout_.find("i128:128") != std::string::npos;
  const uint64_t alignment = std::min<uint64_t>(std::bit_ceil(bytes), aligns_wide ? 16 : 8);
  return add({.kind = DebugType::Kind::kBase,
              .name = std::string(word),
              .size = round_up(bytes, alignment),
              .encoding = bits ? Encoding::kBits : Encoding::kFloat,
              .stated_alignment = alignment});
}

const DebugType* CodeTypes::pointer(uint64_t space, const DebugType* target) {
  const DebugType*& known = pointers_[{space, target}];
  if (known != nullptr) return known;
  const uint64_t size =
      data_layout_.find(fmt::format("p{}:32", space)) != std::string::npos ? 4 : 8;
  return known = add({.kind = DebugType::Kind::kPointer,
                      .size = size,
                      .address_class = address_class_of_space(space),
                      .target = target,
                      .stated_alignment = size});
}

}  // namespace plumbline::llvm_ir
