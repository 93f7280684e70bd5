#include "expand/builtins/library.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numbers>

#include "expand/builtins/cuda_tile.h"
#include "expand/builtins/python.h"
#include "support/text.h"

namespace plumbline::compiler {
namespace {

constexpr auto kLibraries = std::to_array<std::string_view>(
    {"builtins", "contextlib", "cuda", "cuda.tile", "cupy", "dataclasses", "enum", "functools",
     "math", "numpy", "operator", "torch", "typing"});

/// Private, yet kernels import from them what `cuda.tile` exports.
constexpr auto kCudaTileParts = std::to_array<std::string_view>(
    {"cuda.tile._datatype", "cuda.tile._execution", "cuda.tile._memory_model",
     "cuda.tile._numeric_semantics", "cuda.tile._stub"});

/// The built-ins of Python that plumbc has no use for.
constexpr auto kHostBuiltins = std::to_array<std::string_view>(
    {"__file__", "bytes", "complex", "eval", "exec", "frozenset", "id", "input", "iter", "next",
     "object", "open", "set", "setattr", "super"});

std::optional<Value> mathematical_constant(std::string_view name) {
  if (name == "pi") return Number{std::numbers::pi};
  if (name == "tau") return Number{2 * std::numbers::pi};
  if (name == "e") return Number{std::numbers::e};
  if (name == "inf") return Number{std::numeric_limits<double>::infinity()};
  if (name == "nan") return Number{std::numeric_limits<double>::quiet_NaN()};
  return std::nullopt;
}

/// NumPy and torch share most names with cuda.tile, and differ in those from C.
const DType* array_library_dtype(std::string_view owner, std::string_view name) {
  using Alias = std::pair<std::string_view, std::string_view>;
  static constexpr auto kAliases = std::to_array<Alias>({{"bool", "bool"},
                                                         {"half", "f16"},
                                                         {"single", "f32"},
                                                         {"double", "f64"},
                                                         {"short", "i16"},
                                                         {"long", "i64"},
                                                         {"intc", "i32"},
                                                         {"byte", "i8"},
                                                         {"ubyte", "u8"}});
  if (owner == "torch" && (name == "float" || name == "int"))
    return dtype(name == "int" ? "i32" : "f32");
  for (const auto& [alias, meaning] : kAliases) {
    if (alias == name) return dtype(meaning);
  }
  const DType* same = find_dtype(name);
  return same != nullptr && same->name == name ? same : nullptr;
}

const Builtin* find_in(std::span<const Builtin> table, std::string_view name) {
  const auto found = std::ranges::find(table, name, &Builtin::name);
  return found != table.end() ? &*found : nullptr;
}

}  // namespace

bool is_library(std::string_view name) {
  return contains(kLibraries, name);
}

Value library_module(std::string_view name) {
  if (contains(kCudaTileParts, name)) return Library{"cuda.tile"};
  return is_library(name) ? Value(Library{std::string(name)}) : HostObject{std::string(name)};
}

const Builtin* find_builtin(std::string_view owner, std::string_view name) {
  const std::string dotted = fmt::format("{}.{}", owner, name);
  const std::string_view whole = dotted;
  if (whole.starts_with(kCudaTile))
    return find_in(cuda_tile_functions(), whole.substr(kCudaTile.size()));
  return find_in(python_functions(), whole);
}

std::optional<Value> find_library_member(std::string_view owner, std::string_view name) {
  if (const Builtin* builtin = find_builtin(owner, name)) return builtin;
  const std::string dotted = fmt::format("{}.{}", owner, name);
  if (is_library(dotted)) return Library{dotted};
  if (dotted.starts_with(kCudaTile)) return cuda_tile_value(dotted.substr(kCudaTile.size()));
  if (dotted == "enum.Enum" || dotted == "enum.IntEnum") return Library{dotted};
  if (dotted == "builtins.NotImplemented") return Library{"NotImplemented"};
  if (dotted == "typing.Annotated") return Annotation{};
  if (dotted == "typing.TYPE_CHECKING") return boolean(false);
  if (dotted == "numpy.newaxis") return Value();
  if (owner == "numpy" || owner == "torch" || owner == "cupy") {
    if (const DType* type = array_library_dtype(owner, name)) return type;
  } else if (owner != "math") {
    return std::nullopt;
  }
  return mathematical_constant(name);
}

std::optional<Value> library_member(std::string_view owner, std::string_view name) {
  if (std::optional<Value> found = find_library_member(owner, name)) return found;
  if (owner.starts_with("cuda.tile") && !name.starts_with('_')) return std::nullopt;
  return HostObject{fmt::format("{}.{}", owner, name)};
}

std::optional<Value> python_builtin(std::string_view name) {
  if (contains(kHostBuiltins, name)) return HostObject{std::string(name)};
  return find_library_member("builtins", name);
}

}  // namespace plumbline::compiler
