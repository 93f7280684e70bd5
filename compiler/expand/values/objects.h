#pragma once

#include <optional>
#include <string_view>

#include "expand/expansion.h"

/// Attributes, items and texts of any value. These run the methods of the program's own classes,
/// and leave other values to members.h and strings.h.
namespace plumbline::compiler {

/// Whether it is an instance or a member of an enumeration, or a tuple or list that holds one.
bool holds_object(const Value& value);
/// Whether it takes the instance as its first argument when it is an attribute of a class.
bool is_function(const Value& value);
/// A member of an IntEnum as its number, in tuples and lists too. Any other value as it is.
Value as_plain(const Value& value);

std::optional<Value> find_attribute(Expansion& state, const Value& object, std::string_view name);
Value get_attribute(Expansion& state, const Value& object, std::string_view name);
/// False unless it is host code that marks a function or a kernel, as decorators do.
bool set_attribute(Expansion& state, const Value& object, std::string_view name,
                   const Value& value);

/// A method such as `__len__`, bound to the object. Nothing unless its class defines it.
std::optional<Value> find_special(Expansion& state, const Value& object, std::string_view name);
/// Nothing if there is no such method, or it gives NotImplemented.
std::optional<Value> call_special(Expansion& state, const Value& object, std::string_view name,
                                  Values arguments);

Value get_item(Expansion& state, const Value& object, const Value& index);
/// `repr`, or else `str`.
Value text_of(Expansion& state, const Value& value, bool is_repr);

}  // namespace plumbline::compiler
