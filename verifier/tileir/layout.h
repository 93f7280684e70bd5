#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "support/error.h"
#include "tileir/module.h"

/// The layout of bytecode's records, stated once. `io` is a Decoder, which fills a record, or an
/// Encoder, which writes it. Both leave out what their version has no bytes for.
namespace plumbline::tileir {

constexpr std::string_view kMagic{"\x7fTileIR\0", 8};
constexpr uint8_t kAlignedSection = 0x80;

enum class Section : uint8_t {
  kEnd,
  kStrings,
  kFunctions,
  kDebug,
  kConstants,
  kTypes,
  kGlobals,
  kProducer,
};

constexpr uint64_t alignment_of(Section section) {
  if (section == Section::kGlobals || section == Section::kProducer) return 1;
  return section == Section::kStrings || section == Section::kTypes ? 4 : 8;
}

constexpr uint8_t kPrivateFlag = 1;
constexpr uint8_t kEntryFlag = 2;
/// From 13.5 every entry has hints, and this bit marks a preview's external function.
constexpr uint8_t kHintsFlag = 4;

template <typename Io, typename AnyType>
void transfer_type(Io& io, AnyType& type) {
  switch (type.kind) {
    case TypeKind::kPointer:
    case TypeKind::kTensorView:
      io.presence(type.pointer_kind, kV13_4);
      io(type.element);
      if (type.kind == TypeKind::kTensorView) {
        io.template list<int64_t>(type.shape);
        io.template list<int64_t>(type.strides);
      }
      io.optional_enum(type.pointer_kind, "pointer_kind");
      break;
    case TypeKind::kTile:
      io(type.element);
      io.template list<int64_t>(type.shape);
      break;
    case TypeKind::kPartitionView:
    case TypeKind::kGatherScatterView:
    case TypeKind::kStridedView:
      if (io.version() >= kV13_3) io.presence(type.padding, kV13_1);
      io.template list<int32_t>(type.shape);
      if (type.kind == TypeKind::kStridedView) io.template list<int32_t>(type.strides);
      io(type.element);
      if (type.kind == TypeKind::kGatherScatterView) {
        io(type.sparse_dimension);
      } else {
        io.template list<int32_t>(type.dimension_map);
      }
      if (io.version() < kV13_3) io.presence(type.padding, kV13_1);
      io.optional_enum(type.padding, "padding");
      break;
    case TypeKind::kFunction:
      io.each(type.parameters);
      io.each(type.results);
      break;
    default:
      break;
  }
}

/// What follows an attribute's tag.
template <typename Io, typename AnyAttribute>
void transfer_attribute(Io& io, AnyAttribute& attribute) {
  switch (attribute.kind) {
    case AttributeKind::kInteger:
      io(attribute.type);
      return io.bits_of(attribute.type) == 1 ? io.byte(attribute.value) : io(attribute.value);
    case AttributeKind::kFloat:
      io(attribute.type);
      return io.bits_of(attribute.type) <= 8 ? io.byte(attribute.value)
                                             : io.zigzag(attribute.value);
    case AttributeKind::kBool:
      return io.byte(attribute.value);
    case AttributeKind::kType:
      return io(attribute.type);
    case AttributeKind::kString:
      return io(attribute.string);
    case AttributeKind::kArray:
      return io.each(attribute.items);
    case AttributeKind::kDivBy:
      io(attribute.value);
      return io.optional_pair(attribute.first, attribute.second);
    case AttributeKind::kBounded:
      return io.optional_pair(attribute.first, attribute.second);
    case AttributeKind::kSameElements:
      return io.template list<int64_t>(attribute.numbers);
    case AttributeKind::kDictionary:
    case AttributeKind::kHints:
      return io.dictionary(attribute.keys, attribute.items);
  }
  fail("unknown attribute tag {}", static_cast<int>(attribute.kind));
}

/// What follows a debug attribute's tag.
template <typename Io, typename Node>
void transfer_debug_node(Io& io, Node& node) {
  using Kind = std::remove_const_t<Node>;
  const auto fields = [&](auto&... field) { (io(field), ...); };
  if constexpr (std::is_same_v<Kind, DiCompileUnit>) {
    fields(node.file);
  } else if constexpr (std::is_same_v<Kind, DiFile>) {
    fields(node.name, node.directory);
  } else if constexpr (std::is_same_v<Kind, DiLexicalBlock>) {
    fields(node.scope, node.file, node.line, node.column);
  } else if constexpr (std::is_same_v<Kind, DiLocation>) {
    fields(node.scope, node.path, node.line, node.column);
  } else if constexpr (std::is_same_v<Kind, DiSubprogram>) {
    fields(node.file, node.line, node.name, node.linkage_name, node.compile_unit, node.scope_line);
    io.added_in(kV13_5, node.flags, "subprogram flags");
  } else if constexpr (std::is_same_v<Kind, DiCallSite>) {
    fields(node.callee, node.caller);
  }
}

template <typename Io, typename AnyGlobal>
void transfer_global(Io& io, AnyGlobal& global) {
  io(global.name);
  io(global.type);
  io(global.value);
  io(global.alignment);
  io.added_in(kV13_3, global.visibility, "private globals");
  io.added_in(kV13_3, global.is_constant, "constant globals");
}

}  // namespace plumbline::tileir
