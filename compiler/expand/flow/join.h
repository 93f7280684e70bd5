#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "expand/operations/builder.h"

/// Values where paths meet: after a branch, a loop or a function, and at the top of a loop.
namespace plumbline::compiler {

/// A path out of a region. Its block has no terminator yet, since the other paths decide the types.
struct Exit {
  tileir::Block* block = nullptr;
  Origin origin;
  /// One for each column. Nothing where the value cannot matter on this path.
  std::vector<std::optional<Value>> values;
};

struct Joined {
  /// For the operation that owns the regions.
  ValueIds results;
  /// One for each column: Unusable where the paths disagree, and None where none has a value.
  Values values;
};

/// Ends each exit with `terminator`. `labels` name the columns in messages.
Joined join_exits(Builder& builder, std::span<const Exit> exits, std::string_view terminator,
                  std::span<const std::string> labels);

/// `value` with a new run-time value in place of each number and tile. Those are added to `added`.
Value placeholder_for(Builder& builder, const Value& value, ValueIds& added);

/// Whether `value` can stand where `placeholder` does.
bool conforms(const Value& value, const Value& placeholder);

/// Adds what fills the placeholder's run-time values to `operands`. `value` conforms.
void add_operands(Builder& builder, const Value& value, const Value& placeholder,
                  ValueIds& operands);

}  // namespace plumbline::compiler
