#include "tileir/operation_table.h"

#include <array>

namespace plumbline::tileir {

std::span<const OperationRow> operation_rows() {
  using enum Role;
  static constexpr auto kRows = std::to_array<OperationRow>({
      {0, "absf", kV13_1, kOther, "result; operand source"},
      {1, "absi", kV13_1, kOther, "result; operand source"},
      {2, "addf", kV13_1, kWork,
       "result; flags(flush_to_zero); enum(rounding) rounding_mode; operand lhs; operand rhs"},
      {3, "addi", kV13_1, kOther, "result; enum(overflow) overflow; operand lhs; operand rhs"},
      {4, "andi", kV13_1, kOther, "result; operand lhs; operand rhs"},
      {5, "assert", kV13_1, kAssert, "string message; operand condition"},
      {6, "assume", kV13_1, kOther, "result; attribute predicate; operand value"},
      {7, "atomic_cas_tko", kV13_1, kAtomic,
       "result; result; flags(mask,token); enum(memory_order) memory_order; enum(memory_scope) "
       "memory_scope; operand pointers; operand cmp; operand val; operand mask?; operand token?"},
      {8, "atomic_rmw_tko", kV13_1, kAtomic,
       "result; result; flags(mask,token); enum(memory_order) memory_order; enum(memory_scope) "
       "memory_scope; enum(atomic_mode) mode; operand pointers; operand arg; operand mask?; "
       "operand token?"},
      {9, "bitcast", kV13_1, kOther, "result; operand source"},
      {10, "break", kV13_1, kTerminator, "results(0); operands values"},
      {11, "broadcast", kV13_1, kOther, "result; operand source"},
      {12, "cat", kV13_1, kOther, "result; int dim; operand lhs; operand rhs"},
      {13, "ceil", kV13_1, kOther, "result; operand source"},
      {14, "cmpf", kV13_1, kOther,
       "result; enum(predicate) comparison_predicate; enum(ordering) comparison_ordering; operand "
       "lhs; operand rhs"},
      {15, "cmpi", kV13_1, kOther,
       "result; enum(predicate) comparison_predicate; enum(signedness) signedness; operand lhs; "
       "operand rhs"},
      {16, "constant", kV13_1, kOther, "result; constant value"},
      {17, "continue", kV13_1, kTerminator, "results(0); operands values"},
      {18, "cos", kV13_1, kWork, "result; operand source"},
      {19, "cosh", kV13_1, kWork, "result; operand source"},
      {20, "divf", kV13_1, kWork,
       "result; flags(flush_to_zero); enum(rounding) rounding_mode; operand lhs; operand rhs"},
      {21, "divi", kV13_1, kWork,
       "result; enum(signedness) signedness; enum(rounding) rounding; operand lhs; operand rhs"},
      {23, "exp", kV13_1, kWork,
       "result; enum(rounding) rounding_mode @13.3 =full; operand source"},
      {24, "exp2", kV13_1, kWork, "result; flags(flush_to_zero); operand source"},
      {37, "exti", kV13_1, kOther, "result; enum(signedness) signedness; operand from"},
      {38, "extract", kV13_1, kOther, "results(1); count; operand source; rest indices"},
      {39, "floor", kV13_1, kOther, "result; operand source"},
      {40, "fma", kV13_1, kWork,
       "result; flags(flush_to_zero); enum(rounding) rounding_mode; operand lhs; operand rhs; "
       "operand acc"},
      {41, "for", kV13_1, kOther,
       "results; flags(unsigned_cmp) @13.2; count; operand lower_bound; operand upper_bound; "
       "operand step; rest init_values; regions(1)"},
      {42, "ftof", kV13_1, kOther, "result; enum(rounding) rounding_mode; operand from"},
      {43, "ftoi", kV13_1, kOther,
       "result; flags(saturating) @13.4; enum(signedness) signedness; enum(rounding) "
       "rounding_mode; operand from"},
      {44, "get_global", kV13_1, kOther, "result; string name"},
      {45, "get_index_space_shape", kV13_1, kOther, "results; operand src"},
      {46, "get_num_tile_blocks", kV13_1, kOther, "result; result; result"},
      {47, "get_tensor_shape", kV13_1, kOther, "results; operand src"},
      {48, "get_tile_block_id", kV13_1, kOther, "result; result; result"},
      {50, "if", kV13_1, kOther, "results; operand condition; regions(2)"},
      {51, "int_to_ptr", kV13_1, kOther, "result; operand source"},
      {58, "iota", kV13_1, kOther, "result"},
      {59, "itof", kV13_1, kOther,
       "result; enum(signedness) signedness; enum(rounding) rounding_mode; operand from"},
      {60, "join_tokens", kV13_1, kOther, "results(1); operands tokens"},
      {61, "load_ptr_tko", kV13_1, kLoad,
       "result; result; flags(memory_scope,hints,mask,padding_value,token); enum(memory_order) "
       "memory_order; enum(memory_scope) memory_scope?; hints hints?; operand source; operand "
       "mask?; operand padding_value?; operand token?"},
      {62, "load_view_tko", kV13_1, kLoad,
       "results(2); flags(memory_scope,hints,token); enum(memory_order) memory_order; "
       "enum(memory_scope) memory_scope?; hints hints?; bools inbounds @13.4; operand view; "
       "operands index; operand token?"},
      {63, "log", kV13_1, kWork, "result; operand source"},
      {64, "log2", kV13_1, kWork, "result; operand source"},
      {65, "loop", kV13_1, kOther, "results; operands init_values; regions(1)"},
      {66, "make_partition_view", kV13_1, kView, "result; operand partitionable_view"},
      {67, "make_tensor_view", kV13_1, kOther,
       "results(1); operand base; operands dynamic_shape; operands dynamic_strides"},
      {68, "make_token", kV13_1, kOther, "result"},
      {69, "maxf", kV13_1, kOther,
       "result; flags(propagate_nan,flush_to_zero); operand lhs; operand rhs"},
      {70, "maxi", kV13_1, kOther, "result; enum(signedness) signedness; operand lhs; operand rhs"},
      {71, "minf", kV13_1, kOther,
       "result; flags(propagate_nan,flush_to_zero); operand lhs; operand rhs"},
      {72, "mini", kV13_1, kOther, "result; enum(signedness) signedness; operand lhs; operand rhs"},
      {73, "mmaf", kV13_1, kWork,
       "result; flags(fast_acc) @13.3; operand lhs; operand rhs; operand acc"},
      {74, "mmai", kV13_1, kWork,
       "result; enum(signedness) signedness_lhs; enum(signedness) signedness_rhs; operand lhs; "
       "operand rhs; operand acc"},
      {76, "mulf", kV13_1, kWork,
       "result; flags(flush_to_zero); enum(rounding) rounding_mode; operand lhs; operand rhs"},
      {77, "mulhii", kV13_1, kOther, "result; operand x; operand y"},
      {78, "muli", kV13_1, kOther, "result; enum(overflow) overflow; operand lhs; operand rhs"},
      {79, "negf", kV13_1, kOther, "result; operand source"},
      {80, "negi", kV13_1, kOther, "result; enum(overflow) overflow @13.2 =none; operand source"},
      {81, "offset", kV13_1, kOther, "result; operand ptr; operand offset"},
      {82, "ori", kV13_1, kOther, "result; operand lhs; operand rhs"},
      {83, "permute", kV13_1, kOther, "result; i32s permutation; operand source"},
      {84, "fpowf", kV13_1, kWork, "result; operand source; operand exponent", "pow"},
      {85, "print_tko", kV13_1, kPrint,
       "results; flags(token) @13.2; string format; operands args; operand token?", "print"},
      {86, "ptr_to_int", kV13_1, kOther, "result; operand source"},
      {87, "ptr_to_ptr", kV13_1, kOther, "result; operand source"},
      {88, "reduce", kV13_1, kWork,
       "results; int dim; array identities; operands values; regions(1)"},
      {89, "remf", kV13_1, kWork, "result; operand lhs; operand rhs"},
      {90, "remi", kV13_1, kWork, "result; enum(signedness) signedness; operand lhs; operand rhs"},
      {91, "reshape", kV13_1, kOther, "result; operand source"},
      {92, "return", kV13_1, kTerminator, "results(0); operands values"},
      {93, "rsqrt", kV13_1, kWork, "result; flags(flush_to_zero); operand source"},
      {94, "scan", kV13_1, kWork,
       "results; int dim; bool reverse; array identities; operands values; regions(1)"},
      {95, "select", kV13_1, kOther,
       "result; operand cond; operand val_if_true; operand val_if_false"},
      {96, "shli", kV13_1, kOther, "result; enum(overflow) overflow; operand lhs; operand rhs"},
      {97, "shri", kV13_1, kOther, "result; enum(signedness) signedness; operand lhs; operand rhs"},
      {98, "sin", kV13_1, kWork, "result; operand source"},
      {99, "sinh", kV13_1, kWork, "result; operand source"},
      {100, "sqrt", kV13_1, kWork,
       "result; flags(flush_to_zero); enum(rounding) rounding_mode; operand source"},
      {101, "store_ptr_tko", kV13_1, kStore,
       "result; flags(memory_scope,hints,mask,token); enum(memory_order) memory_order; "
       "enum(memory_scope) memory_scope?; hints hints?; operand destination; operand value; "
       "operand mask?; operand token?"},
      {102, "store_view_tko", kV13_1, kStore,
       "results(1); flags(memory_scope,hints,token); enum(memory_order) memory_order; "
       "enum(memory_scope) memory_scope?; hints hints?; bools inbounds @13.4; operand tile; "
       "operand view; operands index; operand token?"},
      {103, "subf", kV13_1, kWork,
       "result; flags(flush_to_zero); enum(rounding) rounding_mode; operand lhs; operand rhs"},
      {104, "subi", kV13_1, kOther, "result; enum(overflow) overflow; operand lhs; operand rhs"},
      {105, "tan", kV13_1, kWork, "result; operand source"},
      {106, "tanh", kV13_1, kWork,
       "result; enum(rounding) rounding_mode @13.2 =full; operand source"},
      {107, "trunci", kV13_1, kOther, "result; enum(overflow) overflow; operand from"},
      {108, "xori", kV13_1, kOther, "result; operand lhs; operand rhs"},
      {109, "yield", kV13_1, kTerminator, "results(0); operands values"},
      {110, "atan2", kV13_2, kWork, "result; operand x; operand y"},
      {111, "pack", kV13_3, kOther, "result; operand source"},
      {112, "unpack", kV13_3, kOther, "result; operand source"},
      {113, "alloca", kV13_3, kOther, "result; flags(global); int num_elem; int alignment"},
      {114, "mmaf_scaled", kV13_3, kWork,
       "result; operand lhs; operand rhs; operand acc; operand lhs_scale; operand rhs_scale"},
      {115, "make_gather_scatter_view", kV13_3, kView, "result; operand tensor_view"},
      {116, "make_strided_view", kV13_3, kView, "result; operand tensor_view"},
      {117, "atomic_red_view_tko", kV13_3, kAtomic,
       "results(1); flags(token); enum(memory_order) memory_order; enum(memory_scope) "
       "memory_scope; enum(atomic_mode) mode; bools inbounds @13.5; operand view; operands index; "
       "operand value; operand token?"},
      {118, "insert", kV13_4, kOther,
       "results(1); count; operand source; operand destination; rest indices"},
      {119, "gdc_launch_dependents_tko", kV13_4, kOther, "result; operands token"},
      {120, "gdc_wait_tko", kV13_4, kOther, "result; operands token"},
      {121, "fpowi", kV13_4, kWork, "result; operand source; operand exponent"},
      {122, "memory_fence_alias_tko", kV13_4, kOther, "result; operand token"},
      {123, "multimem_load_reduce_view_tko", kV13_5, kLoad,
       "results(2); flags(memory_scope,token); enum(memory_order) memory_order; enum(memory_scope) "
       "memory_scope?; enum(multimem_kind) reduction; bools inbounds; operand view; operands "
       "index; operand token?"},
      {124, "multimem_reduce_view_tko", kV13_5, kAtomic,
       "results(1); flags(token); enum(memory_order) memory_order; enum(memory_scope) "
       "memory_scope; enum(multimem_kind) reduction; bools inbounds; operand view; operand tile; "
       "operands index; operand token?"},
      {125, "multimem_store_view_tko", kV13_5, kStore,
       "results(1); flags(memory_scope,token); enum(memory_order) memory_order; enum(memory_scope) "
       "memory_scope?; bools inbounds; operand view; operand tile; operands index; operand token?"},
  });
  return kRows;
}

std::span<const EnumSpec> enumerations() {
  static const std::vector<EnumSpec> all = {
      {"atomic_mode", {"and", "or", "xor", "add", "addf", "max", "min", "umax", "umin", "xchg"}},
      {"memory_order", {"weak", "relaxed", "acquire", "release", "acq_rel"}},
      {"memory_scope", {"tl_blk", "device", "sys"}},
      {"multimem_kind", {"add", "min", "max", "and", "or", "xor", "umin", "umax"}},
      {"ordering", {"unordered", "ordered"}},
      {"overflow", {"none", "no_signed_wrap", "no_unsigned_wrap", "no_wrap"}},
      {"padding", {"zero", "neg_zero", "nan", "pos_inf", "neg_inf"}},
      {"pointer_kind", {"none", "unicast", "multicast"}, 1, kV13_5},
      {"predicate",
       {"equal", "not_equal", "less_than", "less_than_or_equal", "greater_than",
        "greater_than_or_equal"}},
      {"rounding",
       {"nearest_even", "zero", "negative_inf", "positive_inf", "approx", "full",
        "nearest_int_to_zero", "nearest_away"},
       7,
       kV13_4},
      {"signedness", {"unsigned", "signed"}},
      {"visibility", {"public", "private"}},
  };
  return all;
}

}  // namespace plumbline::tileir
