// Views, and the loads, stores and atomics of whole tiles.
#include <array>
#include <limits>

#include "loops/accesses.h"
#include "loops/numbers.h"
#include "support/error.h"

namespace plumbline::compiler::loops {
namespace {

using tileir::TypeKind;
using Access = std::function<void(const Expressions& at, const Address& address)>;

Expressions extents_of(const Step& step, const Shape& declared, std::string_view dynamic) {
  const std::vector<Tile> given = step.values.tiles_of(step.ids(dynamic));
  Expressions extents;
  size_t next = 0;
  for (const int64_t extent : declared)
    extents.push_back(extent != tileir::kDynamicExtent
                          ? number(kI64, extent)
                          : convert(given.at(next++).variable, kI64, true));
  return extents;
}

void make_tensor_view(const Step& step) {
  const tileir::ValueId result = step.operation.results.at(0);
  const tileir::Type& type = step.values.type_of(result);
  const Tile& base = step.operand("base");
  step.values.views.insert_or_assign(
      result, View{base.variable, extents_of(step, type.shape, "dynamic_shape"),
                   extents_of(step, type.strides, "dynamic_strides"), base.format});
}

void cut_into_tiles(const Step& step) {
  View view = step.view(step.operation.spec->fields.back().name);
  view.tiling = &step.values.type_of(step.operation.results.at(0));
  step.values.views.insert_or_assign(step.operation.results[0], view);
}

const tileir::Type& tiling_of(const View& view) {
  if (view.tiling == nullptr) fail("its view has no tiles");
  return *view.tiling;
}

/// The tensor's axis for a tile's.
size_t tensor_axis(const tileir::Type& tiling, size_t axis) {
  return tiling.dimension_map.empty() ? axis : tiling.dimension_map.at(axis);
}

/// From one tile to the next.
int64_t pitch_of(const tileir::Type& tiling, size_t axis) {
  if (tiling.kind == TypeKind::kGatherScatterView) return 1;
  const int64_t pitch =
      (tiling.kind == TypeKind::kStridedView ? tiling.strides : tiling.shape).at(axis);
  if (pitch <= 0) fail("its tiles have an impossible shape");
  return pitch;
}

void measure(const Step& step) {
  const View& view = step.view("src");
  for (size_t axis = 0; axis < step.operation.results.size(); ++axis) {
    Expression extent = view.shape.at(axis);
    if (step.name() == "get_index_space_shape") {
      const int64_t pitch = pitch_of(tiling_of(view), axis);
      extent =
          with(Op::kDivide,
               with(Op::kAdd, view.shape.at(tensor_axis(tiling_of(view), axis)), pitch - 1), pitch);
    }
    const Expression& result = step.result(axis).variable;
    step.out.assign(result, convert(extent, result->type));
  }
}

/// Each element of the indexed tile that lies in the tensor.
void for_each_in_view(const Step& step, const Access& access) {
  Writer& out = step.out;
  const View& view = step.view("view");
  const tileir::Type& tiling = tiling_of(view);
  const std::vector<Tile> indices = step.values.tiles_of(step.ids("index"));
  const auto element = [&](const Expressions& at) {
    Expression index = number(kI64, 0);
    Expression is_inside = number(kBool, 1);
    for (size_t axis = 0; axis < at.size(); ++axis) {
      const bool is_sparse =
          tiling.kind == TypeKind::kGatherScatterView && axis == tiling.sparse_dimension;
      const Expression first = convert(indices.at(axis)[at[axis]], kI64, true);
      const Expression place = out.let(
          is_sparse ? first
                    : with(Op::kMultiply, first, pitch_of(tiling, axis)) + convert(at[axis], kI64));
      // Unsigned, so a negative place is outside too.
      const Expression fits = binary(Op::kLess, place, view.shape.at(tensor_axis(tiling, axis)));
      is_inside = axis == 0 ? fits : is_inside & fits;
      index = index + place * view.strides.at(tensor_axis(tiling, axis));
    }
    out.when(is_inside, [&] { access(at, {view.base, index, view.format}); });
  };
  ordered(step, [&] { for_each_element(out, tiling.shape, element); });
}

/// Each pointer of `field` that the mask lets through.
void for_each_pointer(const Step& step, std::string_view field, const Access& access) {
  const Tile& pointers = step.operand(field);
  const Tile* mask = step.operand_if_any("mask");
  const auto element = [&](const Expressions& at) {
    step.out.when(mask != nullptr ? mask->at(at) : number(kBool, 1),
                  [&] { access(at, {pointers.at(at), number(kI64, 0), pointers.format}); });
  };
  ordered(step, [&] { for_each_element(step.out, pointers.shape, element); });
}

/// What no access sets is `padding`, or else zero.
const Tile& padded_result(const Step& step, uint64_t padding = 0) {
  const Tile& result = step.result();
  fill(step.out, result,
       [&](const Expression& /*index*/) { return stored_number(*result.format, padding); });
  return result;
}

void load_view(const Step& step) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  constexpr std::array kPaddings = {0.0, -0.0, std::numeric_limits<double>::quiet_NaN(), kInfinity,
                                    -kInfinity};
  const View& view = step.view("view");
  const double padding = kPaddings.at(tiling_of(view).padding.value_or(0));
  const Tile& result = padded_result(
      step,
      view.format->exponent_bits > 0 ? tileir::encode_float(*view.format, padding).value_or(0) : 0);
  for_each_in_view(step, [&](const Expressions& at, const Address& address) {
    step.out.assign(result.at(at), load_element(step, address));
  });
}

void store_view(const Step& step) {
  for_each_in_view(step, [&](const Expressions& at, const Address& address) {
    store_element(step, address, step.operand("tile").at(at));
  });
}

void update_view(const Step& step) {
  for_each_in_view(step, [&](const Expressions& at, const Address& address) {
    update_element(step, address, step.choice("mode"), step.operand("value").at(at));
  });
}

/// As on a GPU that is alone in its group.
void access_multicast(const Step& step) {
  step.out.module().has_multicast = true;
  if (step.operation.spec->role == tileir::Role::kLoad) return load_view(step);
  if (step.operation.spec->role == tileir::Role::kStore) return store_view(step);
  const bool is_float = step.view("view").format->exponent_bits > 0;
  if (is_float && step.choice("reduction") != "add") fail("only an addition is atomic on floats");
  for_each_in_view(step, [&](const Expressions& at, const Address& address) {
    update_element(step, address, is_float ? "addf" : step.choice("reduction"),
                   step.operand("tile").at(at));
  });
}

void load_pointers(const Step& step) {
  const Tile* padding = step.operand_if_any("padding_value");
  const Tile& result = padding != nullptr ? step.result() : padded_result(step);
  if (padding != nullptr) copy(step.out, result, *padding);
  for_each_pointer(step, "source", [&](const Expressions& at, const Address& address) {
    step.out.assign(result.at(at), load_element(step, address));
  });
}

void store_pointers(const Step& step) {
  for_each_pointer(step, "destination", [&](const Expressions& at, const Address& address) {
    store_element(step, address, step.operand("value").at(at));
  });
}

void update_pointers(const Step& step) {
  const Tile& result = padded_result(step);
  for_each_pointer(step, "pointers", [&](const Expressions& at, const Address& address) {
    step.out.assign(result.at(at),
                    update_element(step, address, step.choice("mode"), step.operand("arg").at(at)));
  });
}

void exchange_pointers(const Step& step) {
  const Tile& result = step.result();
  copy(step.out, result, step.operand("cmp"));
  for_each_pointer(step, "pointers", [&](const Expressions& at, const Address& address) {
    step.out.assign(result.at(at), exchange_element_if(step, address, step.operand("cmp").at(at),
                                                       step.operand("val").at(at)));
  });
}

void get_global(const Step& step) {
  const tileir::Module& module = step.values.module;
  const Expression& result = step.result().variable;
  for (size_t index = 0; index < module.globals.size(); ++index) {
    if (module.strings[module.globals[index].name] == step.text("name"))
      return step.out.assign(
          result, Expression({.op = Op::kGlobal, .type = result->type, .number = index}));
  }
  fail("there is no global '{}'", step.text("name"));
}

constexpr auto kMemoryLowerings = std::to_array<Lowering>({
    {"atomic_cas_tko", exchange_pointers},
    {"atomic_red_view_tko", update_view},
    {"atomic_rmw_tko", update_pointers},
    {"get_global", get_global},
    {"get_index_space_shape", measure},
    {"get_tensor_shape", measure},
    {"load_ptr_tko", load_pointers},
    {"load_view_tko", load_view},
    {"make_gather_scatter_view", cut_into_tiles},
    {"make_partition_view", cut_into_tiles},
    {"make_strided_view", cut_into_tiles},
    {"make_tensor_view", make_tensor_view},
    {"multimem_load_reduce_view_tko", access_multicast},
    {"multimem_reduce_view_tko", access_multicast},
    {"multimem_store_view_tko", access_multicast},
    {"store_ptr_tko", store_pointers},
    {"store_view_tko", store_view},
});

}  // namespace

std::span<const Lowering> memory_lowerings() {
  return kMemoryLowerings;
}

}  // namespace plumbline::compiler::loops
