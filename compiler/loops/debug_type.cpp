#include "loops/debug_type.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "loops/numbers.h"

namespace plumbline::compiler::loops {
namespace {

uint64_t alignment_in_bits(const DebugType& type) {
  uint64_t widest = type.storage.bytes() * 8;
  for (const DebugType::Member& member : type.members)
    widest = std::max(widest, alignment_in_bits(member.type));
  return widest;
}

uint64_t aligned_for(const DebugType& type, uint64_t bits) {
  const uint64_t alignment = alignment_in_bits(type);
  return (bits + alignment - 1) / alignment * alignment;
}

}  // namespace

uint64_t DebugType::element_count() const {
  return std::accumulate(counts.begin(), counts.end(), uint64_t{1}, std::multiplies());
}

/// A format that no debugger knows is shown as its bits.
DebugType debug_type_of(Type storage, const tileir::TypeInfo& format, const DType* declared) {
  if (declared != nullptr && declared->pointee != nullptr) declared = declared->pointee;
  std::string_view encoding = declared == nullptr || declared->is_signed ? "signed" : "unsigned";
  const bool is_known_float = storage.pointee().is_float() || format.kind == tileir::TypeKind::kF16;
  if (format.exponent_bits > 0) encoding = is_known_float ? "float" : "unsigned";
  if (format.bits == 1) encoding = "boolean";
  return {.name = std::string(declared != nullptr ? declared->name : format.name),
          .bits = storage.pointee().bytes() * 8,
          .encoding = encoding,
          .is_pointer = storage.is_pointer,
          .storage = storage};
}

DebugType debug_type_of(const VariableType& type) {
  if (type.kind == VariableType::Kind::kStruct) {
    DebugType whole{type.name};
    for (const VariableType::Member& member : type.members) {
      DebugType own = debug_type_of(member.type);
      const uint64_t offset = aligned_for(own, whole.bits);
      whole.bits = offset + own.total_bits();
      whole.members.push_back({member.name, std::move(own), offset});
    }
    whole.bits = aligned_for(whole, whole.bits);
    return whole;
  }
  const DType* pointee = type.dtype->pointee;
  const tileir::TypeInfo& format =
      tileir::type_info((pointee != nullptr ? pointee : type.dtype)->kind);
  const Type number = format.bits == 1 ? kI8 : storage_of(format);
  DebugType shown =
      debug_type_of(pointee != nullptr ? number.pointer() : number, format, type.dtype);
  shown.counts = type.shape;
  shown.enumerators = type.enumerators;
  if (!type.enumerators.empty()) shown.name = type.name;
  return shown;
}

}  // namespace plumbline::compiler::loops
