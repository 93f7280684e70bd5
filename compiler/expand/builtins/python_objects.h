#pragma once

#include "expand/builtins/call.h"

/// Python's functions about classes, attributes and functions.
namespace plumbline::compiler::builtin {

Value instance_test(Call& call);
Value callable_test(Call& call);
Value type_of(Call& call);
Value attribute_by_name(Call& call);
Value wrap_function(Call& call);
Value partial(Call& call);
Value dataclass(Call& call);
Value dataclass_field(Call& call);
Value dataclass_replace(Call& call);
Value dataclass_test(Call& call);
Value operator_function(Call& call);

}  // namespace plumbline::compiler::builtin
