#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "tileir/version.h"

/// The operation table, which drives the reader, the writer and the printer.
namespace plumbline::tileir {

/// What an operation does, as far as debug information cares.
enum class Role : uint8_t {
  kOther,
  /// Too costly for an optimiser to fold away: mma, reductions, division, float arithmetic.
  kWork,
  /// Cuts a tensor view into tiles.
  kView,
  kLoad,
  kStore,
  kAtomic,
  kAssert,
  kPrint,
  kTerminator,
};

enum class FieldKind : uint8_t {
  kResult,
  kResults,
  kFlags,
  kEnum,
  kInt,
  kBool,
  kString,
  kConstant,
  kI32s,
  kBools,
  kAttribute,
  kArray,
  kHints,
  kOperand,
  kOperands,
  /// The number of operands that follow.
  kCount,
  /// The operands that kCount leaves after the single ones.
  kRest,
  kRegions,
};

struct EnumSpec {
  std::string_view name;
  std::vector<std::string_view> values;
  /// Values from this one on exist only from `extended_in`.
  size_t first_extension = SIZE_MAX;
  Version extended_in;

  /// Throws Error if `version` has no such value.
  void require(uint64_t value, Version version) const;
};

struct FieldSpec {
  FieldKind kind = FieldKind::kResult;
  std::string_view name;
  /// Older files have no bytes for the field, which then holds `default_value`.
  Version since = kOldestVersion;
  uint64_t default_value = 0;
  /// For an optional field, the bit of the flags that says it is present.
  std::optional<unsigned> presence_bit;
  const EnumSpec* enumeration = nullptr;
  /// For kFlags, by bit, and which of them are presence bits.
  std::vector<std::string_view> flag_names;
  uint64_t presence_mask = 0;
  /// For kResults and kRegions, if it is always the same.
  std::optional<size_t> fixed_count;

  bool holds_operands() const {
    return kind == FieldKind::kOperand || kind == FieldKind::kOperands || kind == FieldKind::kRest;
  }
};

struct OperationSpec {
  uint32_t opcode = 0;
  std::string_view name;
  Version since;
  Role role = Role::kOther;
  /// In encoded order.
  std::vector<FieldSpec> fields;

  /// Throws Error if there is none.
  size_t field_index(std::string_view field_name) const;
};

std::span<const OperationSpec> operations();
const OperationSpec* find_operation(uint64_t opcode);
/// By today's name or an earlier one.
const OperationSpec* find_operation(std::string_view name);
const EnumSpec& enumeration(std::string_view name);

}  // namespace plumbline::tileir
