#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "tileir/operations.h"

namespace plumbline::tileir {

/// An operation that can stand in a function's body. `module`, `entry` and `global` have opcodes
/// too, but are written as sections.
struct OperationRow {
  uint32_t opcode;
  std::string_view name;
  Version since;
  Role role;
  /// Fields in encoded order, each `kind[(argument)] [name[?]] [@version] [=default]`. The kinds
  /// are those of FieldKind. A `?` field is present only if the flag of its name is set.
  std::string_view fields;
  std::string_view former_name;
};

/// By rising opcode.
std::span<const OperationRow> operation_rows();
std::span<const EnumSpec> enumerations();

}  // namespace plumbline::tileir
