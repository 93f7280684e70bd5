#pragma once

#include "expand/builtins/call.h"

/// Python's functions of tuples, lists, dicts and strings.
namespace plumbline::compiler::builtin {

Value range(Call& call);
Value slice(Call& call);
Value length(Call& call);
Value to_sequence(Call& call);
Value enumerate(Call& call);
Value zip(Call& call);
Value reversed(Call& call);
Value sorted(Call& call);
Value map_items(Call& call);
Value filter_items(Call& call);
Value fold_items(Call& call);
Value to_dictionary(Call& call);
Value extreme(Call& call);
Value accumulate(Call& call);
Value any_or_all(Call& call);
Value dictionary_part(Call& call);
Value dictionary_get(Call& call);
Value join_strings(Call& call);

}  // namespace plumbline::compiler::builtin
