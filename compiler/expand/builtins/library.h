#pragma once

#include <optional>
#include <string_view>

#include "expand/values/value.h"

/// The modules that plumbc knows without their source. A name is dotted: "cuda.tile.Array".
namespace plumbline::compiler {

bool is_library(std::string_view name);
/// A Library, or a HostObject for a part of one that plumbc does not know.
Value library_module(std::string_view name);

/// Null if `owner` has no such function or method.
const Builtin* find_builtin(std::string_view owner, std::string_view name);
std::optional<Value> find_library_member(std::string_view owner, std::string_view name);
/// What plumbc does not know is a HostObject, unless it knows all that `owner` has.
std::optional<Value> library_member(std::string_view owner, std::string_view name);

/// A name that needs no import.
std::optional<Value> python_builtin(std::string_view name);

}  // namespace plumbline::compiler
