#include "expand/builtins/python.h"

#include <array>

#include "expand/builtins/compile_time.h"
#include "expand/builtins/effects.h"
#include "expand/builtins/elementwise.h"
#include "expand/builtins/python_numbers.h"
#include "expand/builtins/python_objects.h"
#include "expand/builtins/python_sequences.h"
#include "expand/values/objects.h"
#include "expand/values/strings.h"

namespace plumbline::compiler {
namespace {

using namespace builtin;

Value str_or_repr(Call& call) {
  return text_of(call.state(), call["x"], call.name() == "repr");
}

/// Only `raise` has a use for one, and that needs just its text.
Value exception(Call& call) {
  return concatenate(
      {fmt::format("{}: ", call.name()), call.has("x") ? to_str(call["x"]) : std::string()});
}

constexpr auto kPythonFunctions = std::to_array<Builtin>({
    {"builtins.abs", "x /", unary_function},
    {"builtins.bool", "x? /", to_bool},
    {"builtins.divmod", "x y /", divmod},
    {"builtins.float", "x /", to_number},
    {"builtins.int", "x /", to_number},
    {"builtins.pow", "x y /", binary_function},
    {"builtins.round", "x /", round_number},
    {"builtins.int.bit_length", "x /", bit_length},

    {"builtins.all", "items /", any_or_all},
    {"builtins.any", "items /", any_or_all},
    {"builtins.dict", "entries? / **keywords", to_dictionary},
    {"builtins.enumerate", "iterable start?", enumerate},
    {"builtins.filter", "function items /", filter_items},
    {"builtins.len", "items /", length},
    {"builtins.list", "items? /", to_sequence},
    {"builtins.map", "function items /", map_items},
    {"builtins.max", "*items", extreme},
    {"builtins.min", "*items", extreme},
    {"builtins.range", "first second? step? /", range},
    {"builtins.reversed", "items /", reversed},
    {"builtins.slice", "*bounds", slice},
    {"builtins.sorted", "items / * reverse?", sorted},
    {"builtins.sum", "items / start?", accumulate},
    {"builtins.tuple", "items? /", to_sequence},
    {"builtins.zip", "*iterables strict?", zip},
    {"builtins.dict.get", "entries key default? /", dictionary_get},
    {"builtins.dict.items", "entries /", dictionary_part},
    {"builtins.dict.keys", "entries /", dictionary_part},
    {"builtins.dict.values", "entries /", dictionary_part},
    {"builtins.str.join", "separator items /", join_strings},

    {"builtins.callable", "x /", callable_test},
    {"builtins.classmethod", "function /", wrap_function},
    {"builtins.getattr", "x name default? /", attribute_by_name},
    {"builtins.hasattr", "x name /", attribute_by_name},
    {"builtins.isinstance", "x type /", instance_test},
    {"builtins.property", "function /", wrap_function},
    {"builtins.staticmethod", "function /", wrap_function},
    {"builtins.type", "x /", type_of},

    {"builtins.print", "*args sep? end?", print},
    {"builtins.repr", "x /", str_or_repr},
    {"builtins.str", "x /", str_or_repr},
    {"builtins.AssertionError", "x? /", exception},
    {"builtins.Exception", "x? /", exception},
    {"builtins.IndexError", "x? /", exception},
    {"builtins.KeyError", "x? /", exception},
    {"builtins.NotImplementedError", "x? /", exception},
    {"builtins.RuntimeError", "x? /", exception},
    {"builtins.TypeError", "x? /", exception},
    {"builtins.ValueError", "x? /", exception},

    {"contextlib.contextmanager", "function /", wrap_function},
    {"dataclasses.dataclass", "type? / **options", dataclass},
    {"dataclasses.field", "**options", dataclass_field},
    {"dataclasses.is_dataclass", "x /", dataclass_test},
    {"dataclasses.replace", "x / **changes", dataclass_replace},
    {"enum.auto", "", [](Call&) { return Value(Library{"enum.auto"}); }},
    {"enum.unique", "value /", identity},

    {"functools.cache", "value /", identity},
    {"functools.cached_property", "function /", wrap_function},
    {"functools.partial", "function / *arguments **keywords", partial},
    {"functools.reduce", "function items first? /", fold_items},
    {"functools.lru_cache", "value? / maxsize? typed?", decorator_or_identity},
    {"functools.wraps", "value /", decorator_or_identity},

    {"math.acos", "x /", math_function},
    {"math.asin", "x /", math_function},
    {"math.atan", "x /", math_function},
    {"math.atan2", "x y /", math_function},
    {"math.ceil", "x /", round_number},
    {"math.cos", "x /", math_function},
    {"math.cosh", "x /", math_function},
    {"math.erf", "x /", math_function},
    {"math.exp", "x /", math_function},
    {"math.exp2", "x /", math_function},
    {"math.expm1", "x /", math_function},
    {"math.fabs", "x /", math_function},
    {"math.floor", "x /", round_number},
    {"math.gcd", "x y /", greatest_divisor},
    {"math.isfinite", "x /", is_finite},
    {"math.isinf", "x /", is_finite},
    {"math.isnan", "x /", is_finite},
    {"math.lcm", "x y /", greatest_divisor},
    {"math.log", "x base? /", logarithm},
    {"math.log10", "x /", math_function},
    {"math.log1p", "x /", math_function},
    {"math.log2", "x /", math_function},
    {"math.pow", "x y /", math_function},
    {"math.prod", "items / * start?", accumulate},
    {"math.sin", "x /", math_function},
    {"math.sinh", "x /", math_function},
    {"math.sqrt", "x /", math_function},
    {"math.tan", "x /", math_function},
    {"math.tanh", "x /", math_function},
    {"math.trunc", "x /", round_number},

    {"operator.add", "x y /", operator_function},
    {"operator.and_", "x y /", operator_function},
    {"operator.eq", "x y /", operator_function},
    {"operator.floordiv", "x y /", operator_function},
    {"operator.ge", "x y /", operator_function},
    {"operator.getitem", "x y /", operator_function},
    {"operator.gt", "x y /", operator_function},
    {"operator.is_", "x y /", operator_function},
    {"operator.is_not", "x y /", operator_function},
    {"operator.le", "x y /", operator_function},
    {"operator.lshift", "x y /", operator_function},
    {"operator.lt", "x y /", operator_function},
    {"operator.matmul", "x y /", operator_function},
    {"operator.mod", "x y /", operator_function},
    {"operator.mul", "x y /", operator_function},
    {"operator.ne", "x y /", operator_function},
    {"operator.or_", "x y /", operator_function},
    {"operator.pow", "x y /", operator_function},
    {"operator.rshift", "x y /", operator_function},
    {"operator.sub", "x y /", operator_function},
    {"operator.truediv", "x y /", operator_function},
    {"operator.xor", "x y /", operator_function},
    {"operator.invert", "x /", operator_function},
    {"operator.neg", "x /", operator_function},
    {"operator.not_", "x /", operator_function},
    {"operator.pos", "x /", operator_function},
});

}  // namespace

std::span<const Builtin> python_functions() {
  return kPythonFunctions;
}

}  // namespace plumbline::compiler
