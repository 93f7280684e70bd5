#pragma once

#include <string_view>

#include "expand/builder.h"

namespace plumbline::compiler {

/// `object.name`, for anything but a module with source.
Value attribute_of(const Value& object, std::string_view name);

/// `object[index]`.
Value subscript(Builder& builder, const Value& object, const Value& index);

}  // namespace plumbline::compiler
