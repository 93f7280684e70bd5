#pragma once

#include "expand/expansion.h"
#include "expand/values/binding.h"

namespace plumbline::compiler {

/// Calls a class: makes an instance of a dataclass, or finds a member of an enumeration by its
/// value.
Value instantiate(Expansion& state, Class& type, Arguments arguments);

/// `dataclasses.replace`. `changes` is a dict.
Value replace_fields(Expansion& state, const Group& instance, const Group& changes);

}  // namespace plumbline::compiler
