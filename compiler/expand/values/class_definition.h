#pragma once

#include <optional>
#include <string_view>

#include "expand/expansion.h"

namespace plumbline::compiler {

/// Runs a `class` statement. A class with a base of another library is a HostObject.
Value define_class(Expansion& state, const ast::Class& definition);

/// An attribute of the class or of a base, as the body defined it.
std::optional<Value> find_in_class(Expansion& state, const Class& type, std::string_view name);

/// What `@dataclass(**options)` does to a class.
void make_dataclass(Class& type, const Group& options);

}  // namespace plumbline::compiler
