#include "expand/builtins/python.h"

#include <algorithm>
#include <array>

#include "expand/builtins/compile_time.h"
#include "expand/builtins/effects.h"
#include "expand/builtins/elementwise.h"
#include "expand/builtins/python_numbers.h"
#include "expand/builtins/python_sequences.h"
#include "expand/rejection.h"
#include "expand/strings.h"

namespace plumbline::compiler {
namespace {

using namespace builtin;

Value str_or_repr(Call& call) {
  return call.name() == "str" ? to_str(call["x"]) : to_repr(call["x"]);
}

Value bitwise_operator(Call& call) {
  const std::string function =
      fmt::format("bitwise_{}", call.name().substr(0, call.name().find('_')));
  return binary(call.builder(), function, call.numeric("x"), call.numeric("y"));
}

/// Only `raise` has a use for one, and that needs just its text.
Value exception(Call& call) {
  return concatenate(
      {fmt::format("{}: ", call.name()), call.has("x") ? to_str(call["x"]) : std::string()});
}

bool is_instance(const Value& value, const Value& type) {
  if (const Group* types = type.as(GroupKind::kTuple)) {
    return std::ranges::any_of(types->items(),
                               [&](const Value& each) { return is_instance(value, each); });
  }
  std::string_view name;
  if (const auto* function = type.as<const Builtin*>()) name = (*function)->name;
  if (const auto* library = type.as<Library>()) name = library->name;
  const auto* number = value.as<Number>();
  if (name == "builtins.bool")
    return number != nullptr && std::holds_alternative<bool>(number->scalar);
  if (name == "builtins.int") return number != nullptr && !is_real(number->scalar);
  if (name == "builtins.float") return number != nullptr && is_real(number->scalar);
  if (name == "builtins.str") return is_text(value);
  if (name == "builtins.tuple") return value.as(GroupKind::kTuple) != nullptr;
  if (name == "builtins.list") return value.as(GroupKind::kList) != nullptr;
  if (name == "cuda.tile.Array") return value.as(GroupKind::kArray) != nullptr;
  if (name == "cuda.tile.Tile") return value.is<Tile>();
  if (name == "cuda.tile.DType") return value.is<const DType*>();
  reject("isinstance() cannot test for {}", describe(type));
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
    {"builtins.enumerate", "iterable start?", enumerate},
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

    {"builtins.isinstance", "x type /",
     [](Call& call) { return boolean(is_instance(call["x"], call["type"])); }},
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

    {"functools.cache", "value /", identity},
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

    {"operator.add", "x y /", binary_function},
    {"operator.floordiv", "x y /", binary_function},
    {"operator.mod", "x y /", binary_function},
    {"operator.mul", "x y /", binary_function},
    {"operator.pow", "x y /", binary_function},
    {"operator.sub", "x y /", binary_function},
    {"operator.truediv", "x y /", binary_function},
    {"operator.and_", "x y /", bitwise_operator},
    {"operator.or_", "x y /", bitwise_operator},
    {"operator.xor", "x y /", bitwise_operator},

});

}  // namespace

std::span<const Builtin> python_functions() {
  return kPythonFunctions;
}

}  // namespace plumbline::compiler
