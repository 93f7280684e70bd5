#pragma once

#include <optional>
#include <string_view>

#include "expand/operations/builder.h"

namespace plumbline::compiler {

/// `object.name`, for a value whose class is of Python or of a library. Nothing if it has none.
std::optional<Value> builtin_attribute(const Value& object, std::string_view name);

/// `object[index]`.
Value subscript(Builder& builder, const Value& object, const Value& index);

}  // namespace plumbline::compiler
