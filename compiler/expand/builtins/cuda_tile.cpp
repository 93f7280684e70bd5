#include "expand/builtins/cuda_tile.h"

#include <array>

#include "expand/builtins/compile_time.h"
#include "expand/builtins/effects.h"
#include "expand/builtins/elementwise.h"
#include "expand/builtins/matrices.h"
#include "expand/builtins/pointers.h"
#include "expand/builtins/python_objects.h"
#include "expand/builtins/reductions.h"
#include "expand/builtins/shapes.h"
#include "expand/builtins/views.h"
#include "support/text.h"

namespace plumbline::compiler {
namespace {

using namespace builtin;

constexpr std::string_view kTwoOperands = "x y /";
constexpr std::string_view kRoundedPair = "x y / * rounding_mode? flush_to_zero?";
constexpr std::string_view kSum = "x / axis? * keepdims? rounding_mode? flush_to_zero?";
constexpr std::string_view kExtreme = "x / axis? * keepdims? flush_to_zero? propagate_nan?";
constexpr std::string_view kPrefixSum = "x / axis? * reverse? rounding_mode? flush_to_zero?";
constexpr std::string_view kAtomic =
    "array indices update / * check_bounds? memory_order? memory_scope?";
constexpr std::string_view kRawAtomic =
    "memory offset update / * mask? memory_order? memory_scope?";
constexpr std::string_view kViewAtomic = "view index update /";
constexpr std::string_view kMulticastAtomic = "array index update / * check_bounds? memory_order?";

constexpr auto kCudaTileFunctions = std::to_array<Builtin>({
    {"load",
     "array / index shape * order? padding_mode? check_bounds? latency? allow_tma? memory_order? "
     "memory_scope?",
     load},
    {"store",
     "array / index tile * order? check_bounds? latency? allow_tma? memory_order? memory_scope?",
     store},
    {"num_tiles", "array / axis shape order?", num_tiles},
    {"Slice", "start length /", index_slice},
    {"load_advanced_indexing", "array indices / * padding_mode? latency? allow_tma?",
     load_advanced},
    {"store_advanced_indexing", "array indices tile / * latency? allow_tma?", store_advanced},
    {"Array.tiled_view", "array / tile_shape * padding_mode? traversal_steps?", tiled_view},
    {"TiledView.load", "view / index * check_bounds? latency? allow_tma?", view_load},
    {"TiledView.store", "view / index tile * check_bounds? latency? allow_tma?", view_store},
    {"TiledView.num_tiles", "view / axis", view_num_tiles},
    {"TiledView.atomic_store_add", kViewAtomic, view_atomic},
    {"TiledView.atomic_store_and", kViewAtomic, view_atomic},
    {"TiledView.atomic_store_max", kViewAtomic, view_atomic},
    {"TiledView.atomic_store_min", kViewAtomic, view_atomic},
    {"TiledView.atomic_store_or", kViewAtomic, view_atomic},
    {"TiledView.atomic_store_xor", kViewAtomic, view_atomic},

    {"gather", "array indices / * mask? padding_value? check_bounds? latency?", gather},
    {"scatter", "array indices value / * mask? check_bounds? latency?", scatter},
    {"atomic_cas", "array indices expected desired / * check_bounds? memory_order? memory_scope?",
     atomic_cas},
    {"atomic_add", kAtomic, atomic_update},
    {"atomic_and", kAtomic, atomic_update},
    {"atomic_max", kAtomic, atomic_update},
    {"atomic_min", kAtomic, atomic_update},
    {"atomic_or", kAtomic, atomic_update},
    {"atomic_xchg", kAtomic, atomic_update},
    {"atomic_xor", kAtomic, atomic_update},
    {"Array.get_raw_memory", "array /", raw_memory},
    {"RawArrayMemory.load_offset", "memory offset / * mask? padding_value? latency?", gather},
    {"RawArrayMemory.store_offset", "memory offset value / * mask? latency?", scatter},
    {"RawArrayMemory.atomic_cas_offset",
     "memory offset expected desired / * mask? memory_order? memory_scope?", atomic_cas},
    {"RawArrayMemory.atomic_add_offset", kRawAtomic, atomic_update},
    {"RawArrayMemory.atomic_and_offset", kRawAtomic, atomic_update},
    {"RawArrayMemory.atomic_max_offset", kRawAtomic, atomic_update},
    {"RawArrayMemory.atomic_min_offset", kRawAtomic, atomic_update},
    {"RawArrayMemory.atomic_or_offset", kRawAtomic, atomic_update},
    {"RawArrayMemory.atomic_xchg_offset", kRawAtomic, atomic_update},
    {"RawArrayMemory.atomic_xor_offset", kRawAtomic, atomic_update},
    {"Array.slice", "array / axis start stop", slice_array},
    {"Array.from_foreign", "pointer shape strides", from_foreign},
    {"foreign_pointer_dtype", "pointee_dtype", foreign_pointer_dtype},

    {"full", "shape fill_value dtype", full},
    {"ones", "shape dtype", full},
    {"zeros", "shape dtype", full},
    {"arange", "size / * dtype start? step?", arange},
    {"astile", "value / * dtype", astile},
    {"reshape", "x / shape", reshape_tile},
    {"Tile.reshape", "x / shape", reshape_tile},
    {"Tile.item", "x /", item},
    {"expand_dims", "x / axis", expand_dims},
    {"broadcast_to", "x / shape", broadcast_to},
    {"permute", "x / axes", permute},
    {"Tile.permute", "x / axes", permute},
    {"transpose", "x / axis0? axis1?", transpose},
    {"Tile.transpose", "x / axis0? axis1?", transpose},
    {"cat", "tiles / axis", cat},
    {"extract", "x / index shape", extract},
    {"Tile.extract", "x / index shape", extract},
    {"insert", "x / index value", insert},
    {"Tile.insert", "x / index value", insert},

    {"add", kRoundedPair, binary_function},
    {"sub", kRoundedPair, binary_function},
    {"mul", kRoundedPair, binary_function},
    {"truediv", kRoundedPair, binary_function},
    {"floordiv", kTwoOperands, binary_function},
    {"cdiv", kTwoOperands, binary_function},
    {"mod", kTwoOperands, binary_function},
    {"pow", kTwoOperands, binary_function},
    {"atan2", kTwoOperands, binary_function},
    {"minimum", "x y / * flush_to_zero? propagate_nan?", binary_function},
    {"maximum", "x y / * flush_to_zero? propagate_nan?", binary_function},
    {"bitwise_and", kTwoOperands, binary_function},
    {"bitwise_or", kTwoOperands, binary_function},
    {"bitwise_xor", kTwoOperands, binary_function},
    {"bitwise_lshift", kTwoOperands, binary_function},
    {"bitwise_rshift", kTwoOperands, binary_function},
    {"equal", kTwoOperands, binary_function},
    {"not_equal", kTwoOperands, binary_function},
    {"less", kTwoOperands, binary_function},
    {"less_equal", kTwoOperands, binary_function},
    {"greater", kTwoOperands, binary_function},
    {"greater_equal", kTwoOperands, binary_function},
    {"wrapping_add", kTwoOperands, wrapping},
    {"wrapping_sub", kTwoOperands, wrapping},
    {"wrapping_mul", kTwoOperands, wrapping},
    {"divmod", kTwoOperands, divmod},
    {"abs", "x /", unary_function},
    {"bitwise_not", "x /", unary_function},
    {"ceil", "x /", unary_function},
    {"cos", "x /", unary_function},
    {"cosh", "x /", unary_function},
    {"exp", "x / * rounding_mode?", unary_function},
    {"exp2", "x / * flush_to_zero?", unary_function},
    {"floor", "x /", unary_function},
    {"isnan", "x /", unary_function},
    {"log", "x /", unary_function},
    {"log2", "x /", unary_function},
    {"negative", "x /", unary_function},
    {"rsqrt", "x / * flush_to_zero?", unary_function},
    {"sin", "x /", unary_function},
    {"sinh", "x /", unary_function},
    {"sqrt", "x / * rounding_mode? flush_to_zero?", unary_function},
    {"tan", "x /", unary_function},
    {"tanh", "x / * rounding_mode?", unary_function},
    {"where", "cond x y /", where},
    {"astype", "x dtype / * rounding_mode?", astype},
    {"Tile.astype", "x / dtype * rounding_mode?", astype},
    {"bitcast", "x / dtype", bitcast},
    {"pack_to_bytes", "x /", pack_to_bytes},
    {"unpack_from_bytes", "x / dtype", unpack_from_bytes},

    {"sum", kSum, reduce_simply},
    {"prod", kSum, reduce_simply},
    {"max", kExtreme, reduce_simply},
    {"min", kExtreme, reduce_simply},
    {"argmax", "x / axis? * keepdims? propagate_nan?", reduce_to_index},
    {"argmin", "x / axis? * keepdims? propagate_nan?", reduce_to_index},
    {"reduce", "x / axis func identity * keepdims?", reduce},
    {"cumsum", kPrefixSum, scan_simply},
    {"cumprod", kPrefixSum, scan_simply},
    {"scan", "x / axis func identity * reverse?", scan},

    {"matmul", kTwoOperands, matmul},
    {"mma", "x y / acc * use_fast_acc?", mma},
    {"mma_scaled", "x x_scale y y_scale / acc", mma_scaled},

    {"print", "*args sep? end?", print},
    {"printf", "format *args", printf},
    {"assert_", "cond / message?", assert_at_run_time},
    {"bid", "axis", grid_coordinate},
    {"num_blocks", "axis", grid_coordinate},
    {"grid_dependency_control_wait", "", grid_dependency},
    {"grid_dependency_control_launch_dependents", "", grid_dependency},
    {"assume_divisible_by", "x divisor", assume_divisible_by},

    // The arguments of a name that begins with "static_" are evaluated as plain Python.
    {"static_eval", "value /", identity},
    {"static_exception", "value /", identity},
    {"static_iter", "iterable", static_iter},
    {"static_assert", "condition message? /", static_assertion},
    {"static_def", "function /", wrap_function},
    {"ensure_constant", "value /", ensure_constant},
    {"kernel", "function? / **hints", kernel},
    {"kernel.replace_hints", "kernel / **hints", replace_hints},
    {"function", "value? / * host? tile?", decorator_or_identity},
    {"ByTarget", "**values", by_target},
    {"ConstantAnnotation", "", annotation},
    {"ArrayAnnotation", "* index_dtype? static_shape_dims? static_stride_dims?", annotation},
    {"ListAnnotation", "* element", annotation},

    {"multicast_atomic_store_add", kMulticastAtomic, multicast_write},
    {"multicast_atomic_store_and", kMulticastAtomic, multicast_write},
    {"multicast_atomic_store_max", kMulticastAtomic, multicast_write},
    {"multicast_atomic_store_min", kMulticastAtomic, multicast_write},
    {"multicast_atomic_store_or", kMulticastAtomic, multicast_write},
    {"multicast_atomic_store_xor", kMulticastAtomic, multicast_write},
    {"multicast_store", "array index tile / * check_bounds? memory_order?", multicast_write},
});

constexpr auto kMembers = std::to_array<EnumMember>({
    {"MemoryOrder", "WEAK", "weak"},
    {"MemoryOrder", "RELAXED", "relaxed"},
    {"MemoryOrder", "ACQUIRE", "acquire"},
    {"MemoryOrder", "RELEASE", "release"},
    {"MemoryOrder", "ACQ_REL", "acq_rel"},
    {"MemoryScope", "NONE", "none"},
    {"MemoryScope", "BLOCK", "block"},
    {"MemoryScope", "CLUSTER", "cluster"},
    {"MemoryScope", "DEVICE", "device"},
    {"MemoryScope", "SYS", "sys"},
    {"PaddingMode", "UNDETERMINED", "undetermined"},
    {"PaddingMode", "ZERO", "zero"},
    {"PaddingMode", "NEG_ZERO", "neg_zero"},
    {"PaddingMode", "NAN", "nan"},
    {"PaddingMode", "POS_INF", "pos_inf"},
    {"PaddingMode", "NEG_INF", "neg_inf"},
    {"RoundingMode", "RN", "nearest_even"},
    {"RoundingMode", "RZ", "zero"},
    {"RoundingMode", "RM", "negative_inf"},
    {"RoundingMode", "RP", "positive_inf"},
    {"RoundingMode", "RA", "nearest_away"},
    {"RoundingMode", "FULL", "full"},
    {"RoundingMode", "APPROX", "approx"},
    {"RoundingMode", "RZI", "nearest_int_to_zero"},
});

constexpr auto kClasses = std::to_array<std::string_view>(
    {"Array", "DType", "MemoryOrder", "MemoryScope", "MulticastArray", "PaddingMode",
     "RoundingMode", "Scalar", "Tile", "TiledView"});

/// Besides these, each exception.
constexpr auto kHostNames =
    std::to_array<std::string_view>({"compilation", "compiler_timeout", "launch",
                                     "multicast_array_from_torch_symmetric_memory", "tune"});

}  // namespace

std::span<const Builtin> cuda_tile_functions() {
  return kCudaTileFunctions;
}

std::optional<Value> cuda_tile_value(const std::string& name) {
  if (const DType* type = find_dtype(name); type != nullptr && type->name == name) return type;
  if (name == "Constant") return Annotation{.is_constant = true};
  if (name == "IndexedWithInt64" || name == "ScalarInt64") return Annotation{.is_64_bit = true};
  if (contains(kClasses, name)) return Library{std::string(kCudaTile) + name};
  if (contains(kHostNames, name) || name.ends_with("Error") || name.ends_with("Exception")) {
    return HostObject{std::string(kCudaTile) + name};
  }
  for (const EnumMember& member : kMembers) {
    if (name.starts_with(member.type) && name == fmt::format("{}.{}", member.type, member.name))
      return member;
  }
  return std::nullopt;
}

}  // namespace plumbline::compiler
