#pragma once

#include "expand/operations/draft.h"

/// What the passes need to know of an operation.
namespace plumbline::compiler {

inline size_t index_of(tileir::ValueId value) {
  return static_cast<size_t>(value);
}

inline bool is_loop(const tileir::Operation& operation) {
  return operation.spec->name == "for" || operation.spec->name == "loop";
}

/// Each value that is passed through its regions can come or go by itself.
inline bool is_control_flow(const tileir::Operation& operation) {
  return is_loop(operation) || operation.spec->name == "if";
}

inline ValueIds& operands_in(tileir::Operation& operation, std::string_view field) {
  tileir::Field& operands = operation.fields[operation.spec->field_index(field)];
  if (!std::holds_alternative<ValueIds>(operands)) operands = ValueIds();
  return std::get<ValueIds>(operands);
}

/// In the order of what must wait for it.
enum class Access : uint8_t {
  kNone,
  /// A weak load, which may go, or pass another.
  kRead,
  /// Anything that others can observe, a load that synchronises included.
  kWrite,
};

/// The access of the operation itself: one that takes a token.
Access access_of(const tileir::Operation& operation);

/// Whether its results depend on its operands alone, and it may stand anywhere after them.
bool is_movable(const tileir::Operation& operation);

/// The operations around a block, to which its terminator may pass values.
struct Enclosing {
  tileir::Operation* parent = nullptr;
  tileir::Operation* loop = nullptr;

  Enclosing inside(tileir::Operation& operation) const {
    return {&operation, is_loop(operation) ? &operation : loop};
  }
  /// Null for `return`.
  tileir::Operation* target_of(const tileir::Operation& terminator) const {
    if (terminator.spec->name == "return") return nullptr;
    return terminator.spec->name == "yield" ? parent : loop;
  }
};

}  // namespace plumbline::compiler
