#include "expand/builtins/elementwise.h"

#include "expand/operations/tiles.h"
#include "expand/rejection.h"

namespace plumbline::compiler::builtin {
namespace {

/// Whether every value of `from` is one of `to`, as Tile IR sees it.
bool is_widening(const DType* from, const DType* to) {
  if (to == dtype("f64")) return true;
  if (from == dtype("f64") || from == dtype("f8e8m0")) return false;
  return to == dtype("f32") ||
         (to == dtype("f16") && from->bits() <= 16 && from != dtype("f8e5m3"));
}

/// The bytecode from which `ftof` has this rounding, if any has.
std::optional<tileir::Version> conversion_since(const DType* from, const DType* to,
                                                std::string_view mode) {
  if (to == dtype("f8e8m0")) {
    if (mode != "zero" && mode != "positive_inf") return std::nullopt;
    const bool is_late = from == dtype("f64") || from == dtype("f8e5m2") || from == dtype("f8e4m3");
    return is_late ? tileir::kV13_4 : tileir::kV13_3;
  }
  if (mode == "nearest_even") return tileir::kOldestVersion;
  const bool is_directed = mode.ends_with("_inf") &&
                           (is_widening(from, to) || (to == dtype("f32") && from == dtype("f64")));
  const bool is_away =
      mode == "nearest_away" && is_widening(from, to == dtype("tf32") ? dtype("f32") : to);
  if ((mode == "zero" && to->bits() >= 16) || is_directed || is_away) return tileir::kV13_4;
  return std::nullopt;
}

void require_bits(const Call& call, const DType* type) {
  if (type->is_bool() || type == dtype("tf32") || type->pointee != nullptr)
    reject("{}() does not take {}", call.name(), type->text());
}

/// The same bits as `to`, of which a tile of rank 1 may have more or fewer.
Tile reinterpret(const Call& call, const Tile& tile, const DType* to) {
  require_bits(call, tile.dtype);
  require_bits(call, to);
  if (tile.dtype->kind == to->kind) return {tile.id, to, tile.shape};
  if (tile.dtype->bits() == to->bits())
    return call.builder().tile(Draft("bitcast", {tile.id}), to, tile.shape);
  const int64_t bits = tile.shape[0] * tile.dtype->bits();
  if (bits % to->bits() != 0) reject("{} bits are no whole number of {}", bits, to->text());
  return call.builder().tile(Draft(to == dtype("u8") ? "pack" : "unpack", {tile.id}), to,
                             {bits / to->bits()});
}

}  // namespace

Value binary_function(Call& call) {
  return binary(call.builder(), call.name(), call.numeric("x"), call.numeric("y"),
                call.float_options());
}

Value unary_function(Call& call) {
  return unary(call.builder(), call.name(), call.numeric("x"), call.float_options());
}

Value wrapping(Call& call) {
  for (const std::string_view parameter : {"x", "y"}) {
    if (!dtype_of(call.numeric(parameter))->is_integer())
      call.expected(parameter, "of an integer dtype");
  }
  // A plain number wraps into the other's dtype too.
  const auto is_plain = [](const Value& value) {
    return value.is<Number>() && value.get<Number>().dtype == nullptr;
  };
  const Value& left = call["x"];
  const Value& right = call["y"];
  const DType* type = is_plain(left) != is_plain(right) ? dtype_of(is_plain(left) ? right : left)
                                                        : promote(left, right);
  Builder& builder = call.builder();
  const Value first = convert(builder, left, type);
  return binary(builder, call.name().substr(call.name().find('_') + 1), first,
                convert(builder, right, type));
}

Value divmod(Call& call) {
  return tuple({binary(call.builder(), "//", call.numeric("x"), call.numeric("y")),
                binary(call.builder(), "%", call["x"], call["y"])});
}

Value where(Call& call) {
  return select(call.builder(), call.numeric("cond"), call.numeric("x"), call.numeric("y"));
}

Value astype(Call& call) {
  const DType* from = dtype_of(call.numeric("x"));
  const DType* to = call.dtype("dtype");
  const std::string_view mode = call.choice("rounding_mode", "RoundingMode", "nearest_even");
  if (!from->is_float() || !to->is_float()) {
    if (call.has("rounding_mode")) reject("a rounding mode is for a float that becomes another");
  } else if (from != to) {
    const std::optional<tileir::Version> since = conversion_since(from, to, mode);
    const std::string feature =
        fmt::format("{} to {} with rounding {}", from->text(), to->text(), mode);
    if (!since) reject("there is no conversion of {}", feature);
    call.builder().require(*since, feature);
  }
  return convert(call.builder(), call["x"], to, mode);
}

Value bitcast(Call& call) {
  const Tile tile = call.tile("x");
  const DType* to = call.dtype("dtype");
  if (tile.dtype->bits() != to->bits())
    reject("{} and {} differ in width", tile.dtype->text(), to->text());
  return reinterpret(call, tile, to);
}

Value pack_to_bytes(Call& call) {
  const Tile tile = call.tile("x");
  return reinterpret(call, reshape(call.builder(), tile, {element_count(tile.shape)}), dtype("u8"));
}

Value unpack_from_bytes(Call& call) {
  const Tile bytes = call.tile("x");
  if (bytes.dtype != dtype("u8") || bytes.shape.size() != 1)
    call.expected("x", "a tile of uint8 with rank 1");
  return reinterpret(call, bytes, call.dtype("dtype"));
}

}  // namespace plumbline::compiler::builtin
