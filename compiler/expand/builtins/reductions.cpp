#include "expand/builtins/reductions.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "expand/operations/tiles.h"
#include "expand/rejection.h"
#include "expand/values/operators.h"
#include "support/text.h"

namespace plumbline::compiler::builtin {
namespace {

struct Combination {
  /// All of one shape.
  std::vector<Tile> tiles;
  std::vector<Scalar> identities;
  /// From a scalar of each tile on the left and on the right, to one of each.
  std::function<Values(const Values& left, const Values& right)> combine;
};

tileir::Region combining_region(Builder& builder, const Combination& combination) {
  tileir::Region region(1);
  Values left;
  Values right;
  for (const Tile& tile : combination.tiles) {
    for (Values* side : {&left, &right}) {
      const Tile scalar = builder.new_tile(tile.dtype);
      side->emplace_back(scalar);
      region[0].arguments.push_back(scalar.id);
    }
  }
  const bool was_in_combiner = std::exchange(builder.is_in_combiner, true);
  builder.inside(region[0], [&] {
    ValueIds combined;
    for (const Value& result : combination.combine(left, right)) {
      const DType* type = combination.tiles[combined.size()].dtype;
      combined.push_back(to_element(builder, result, type, {}, "the result of 'func'").id);
    }
    builder.insert(Draft("yield").set("values", std::move(combined)));
    return true;
  });
  builder.is_in_combiner = was_in_combiner;
  return region;
}

/// Inserts a `reduce` or `scan`, whose results replace the tiles.
void combine_along(Builder& builder, Draft draft, size_t axis, Combination& combination) {
  draft.set("dim", uint64_t{axis}).region(combining_region(builder, combination));
  tileir::Attribute identities;
  ValueIds operands;
  ValueIds results;
  for (Tile& tile : combination.tiles) {
    identities.items.push_back(
        builder.number_attribute(combination.identities[operands.size()], tile.dtype));
    operands.push_back(tile.id);
    if (!draft.has("reverse")) tile.shape.erase(tile.shape.begin() + static_cast<ptrdiff_t>(axis));
    tile = builder.new_tile(tile.dtype, tile.shape);
    results.push_back(tile.id);
  }
  builder.insert(draft.set("identities", std::move(identities)).set("values", std::move(operands)),
                 results);
}

/// Highest first, so that one's removal does not renumber the next.
std::vector<size_t> reduced_axes(const Call& call, size_t rank) {
  std::vector<size_t> axes(call.has("axis") ? 0 : rank);
  std::iota(axes.begin(), axes.end(), 0);
  for (const int64_t axis : call.has("axis") ? call.integers("axis") : Shape()) {
    if (contains(axes, normal_axis(axis, rank))) call.expected("axis", "free of repeats");
    axes.push_back(normal_axis(axis, rank));
  }
  std::ranges::sort(axes, std::greater());
  return axes;
}

Values reduced(const Call& call, Combination combination) {
  Builder& builder = call.builder();
  Shape kept = combination.tiles[0].shape;
  for (const size_t axis : reduced_axes(call, kept.size())) {
    combine_along(builder, Draft("reduce"), axis, combination);
    kept[axis] = 1;
  }
  Values results;
  for (const Tile& tile : combination.tiles) {
    results.emplace_back(call.flag("keepdims") ? reshape(builder, tile, kept) : tile);
  }
  return results;
}

Values scanned(const Call& call, Combination combination) {
  const size_t axis =
      normal_axis(call.has("axis") ? call.integer("axis") : 0, combination.tiles[0].shape.size());
  combine_along(call.builder(),
                Draft("scan").set("reverse", uint64_t{call.flag("reverse") ? 1U : 0U}), axis,
                combination);
  return {combination.tiles.begin(), combination.tiles.end()};
}

Tile arithmetic_operand(const Call& call) {
  const Tile tile = call.tile("x");
  if (tile.dtype->category > Category::kFloat) call.expected("x", "of a dtype with arithmetic");
  return tile.dtype->is_bool() ? to_tile(call.builder(), tile, dtype("i32"), tile.shape) : tile;
}

/// The value that loses every comparison.
Scalar worst(const DType* type, bool wants_greatest) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (type->is_float()) return wants_greatest ? -kInfinity : kInfinity;
  return wants_greatest ? type->lowest() : type->highest();
}

Combination simple_combination(const Call& call) {
  const Tile tile = arithmetic_operand(call);
  std::string_view symbol = call.name();
  Scalar identity = worst(tile.dtype, symbol == "max");
  if (symbol != "max" && symbol != "min") {
    identity = Integer{symbol.ends_with("sum") ? 0 : 1};
    symbol = symbol.ends_with("sum") ? "+" : "*";
  }
  return {{tile}, {identity}, [&call, symbol](const Values& left, const Values& right) {
            return Values{binary(call.builder(), symbol, left[0], right[0], call.float_options())};
          }};
}

Combination custom_combination(const Call& call) {
  const bool is_tuple = call["x"].as_sequence() != nullptr;
  const auto listed = [is_tuple](const Value& value) {
    return is_tuple ? items_of(value) : Values{value};
  };
  const Values inputs = listed(call["x"]);
  if (inputs.empty()) call.expected("x", "at least one tile");
  Shape shape;
  for (const Value& input : inputs) shape = broadcast_shapes(shape, shape_of(input));

  Combination combination;
  for (const Value& input : inputs)
    combination.tiles.push_back(to_tile(call.builder(), input, dtype_of(input), shape));
  const Values identities = listed(call["identity"]);
  for (const Value& identity : identities) {
    if (!identity.is<Number>()) break;
    combination.identities.push_back(identity.get<Number>().scalar);
  }
  if (identities.size() != inputs.size() || combination.identities.size() != inputs.size()) {
    call.expected("identity", "a constant number for each tile");
  }
  combination.combine = [&call, listed](const Values& left, const Values& right) {
    Values arguments = left;
    arguments.insert(arguments.end(), right.begin(), right.end());
    Values results = listed(call.invoke(call["func"], arguments));
    if (results.size() != left.size())
      reject("'func' gives {} values for {} tiles", results.size(), left.size());
    return results;
  };
  return combination;
}

Value like_input(const Call& call, const Values& results) {
  return call["x"].as_sequence() != nullptr ? tuple(results) : results[0];
}

/// The better of two pairs of value and index; the first if they are equal.
Values better_pair(const Call& call, const Values& left, const Values& right) {
  Builder& builder = call.builder();
  Value wins = binary(builder, call.name() == "argmax" ? ">" : "<", left[0], right[0]);
  Value ties = binary(builder, "==", left[0], right[0]);
  if (dtype_of(left[0])->is_float()) {
    const Value left_is_nan = unary(builder, "isnan", left[0]);
    const Value right_is_nan = unary(builder, "isnan", right[0]);
    const std::string_view prefers = call.flag("propagate_nan") ? ">" : "<";
    wins = binary(builder, "|", wins, binary(builder, prefers, left_is_nan, right_is_nan));
    ties = binary(builder, "|", ties, binary(builder, "&", left_is_nan, right_is_nan));
  }
  const Value is_first = binary(builder, "&", ties, binary(builder, "<", left[1], right[1]));
  wins = binary(builder, "|", wins, is_first);
  return {select(builder, wins, left[0], right[0]), select(builder, wins, left[1], right[1])};
}

}  // namespace

Value reduce_simply(Call& call) {
  return reduced(call, simple_combination(call))[0];
}

Value reduce_to_index(Call& call) {
  Builder& builder = call.builder();
  const Tile input = arithmetic_operand(call);
  const Tile values =
      call.has("axis") ? input : reshape(builder, input, {element_count(input.shape)});
  const size_t axis = call.has("axis") ? normal_axis(call.integer("axis"), values.shape.size()) : 0;
  Shape along(values.shape.size(), 1);
  along[axis] = values.shape[axis];
  const Tile steps = builder.tile(Draft("iota"), dtype("i32"), {along[axis]});
  const Tile indices = broadcast(builder, reshape(builder, steps, along), values.shape);
  Value best = reduced(call, {{values, indices},
                              {worst(values.dtype, call.name() == "argmax"), Integer{0}},
                              [&](const Values& left, const Values& right) {
                                return better_pair(call, left, right);
                              }})[1];
  if (call.has("axis") || !call.flag("keepdims")) return best;
  return reshape(builder, best.get<Tile>(), Shape(input.shape.size(), 1));
}

Value reduce(Call& call) {
  return like_input(call, reduced(call, custom_combination(call)));
}

Value scan_simply(Call& call) {
  return scanned(call, simple_combination(call))[0];
}

Value scan(Call& call) {
  return like_input(call, scanned(call, custom_combination(call)));
}

}  // namespace plumbline::compiler::builtin
