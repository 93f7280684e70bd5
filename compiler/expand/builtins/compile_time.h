#pragma once

#include "expand/builtins/call.h"

/// What acts while the kernel is compiled: static forms, decorators and annotations.
namespace plumbline::compiler::builtin {

Value identity(Call& call);
Value static_iter(Call& call);
Value static_assertion(Call& call);
Value ensure_constant(Call& call);
Value kernel(Call& call);
Value replace_hints(Call& call);
Value decorator_or_identity(Call& call);
Value by_target(Call& call);
Value annotation(Call& call);

}  // namespace plumbline::compiler::builtin
