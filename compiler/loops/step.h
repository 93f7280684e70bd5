#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "loops/writer.h"
#include "tileir/module.h"

namespace plumbline::compiler::loops {

using Shape = std::vector<int64_t>;

/// A tile's elements, in a variable, with the last axis running fastest.
struct Tile {
  Expression variable;
  Shape shape;
  /// The format of its elements, or of what they point to.
  const tileir::TypeInfo* format = nullptr;

  size_t size() const { return variable->number; }
  Expression operator[](const Expression& index) const { return element(variable, index); }
  Expression at(const Expressions& coordinates) const;
};

/// A tensor view, with the type of the view that cuts it into tiles, if it is that.
struct View {
  Expression base;
  /// All of 64 bits.
  Expressions shape;
  Expressions strides;
  const tileir::TypeInfo* format = nullptr;
  const tileir::Type* tiling = nullptr;
};

/// What has been made of a function's values. A token is nothing, as all runs in order.
struct Values {
  const tileir::Module& module;
  const tileir::Function& function;
  Writer& out;
  std::map<tileir::ValueId, Tile> tiles;
  std::map<tileir::ValueId, View> views;

  const tileir::Type& type_of(tileir::ValueId value) const {
    return module.types[function.value_types[value]];
  }
  const Tile& tile(tileir::ValueId value) const;
  /// A new variable for it.
  const Tile& define(tileir::ValueId value);
  /// Defines the tile for a parameter of the function.
  const Tile& define_parameter(tileir::ValueId value, std::string name);
  /// Leaves out the values that are no tiles.
  std::vector<Tile> tiles_of(std::span<const tileir::ValueId> values) const;
  std::vector<Tile> define_all(std::span<const tileir::ValueId> values);
};

/// One operation on its way to loops.
struct Step {
  Values& values;
  Writer& out;
  const tileir::Operation& operation;

  std::string_view name() const { return operation.spec->name; }
  bool has_field(std::string_view field) const;
  std::span<const tileir::ValueId> ids(std::string_view field) const;
  const Tile& operand(std::string_view field) const;
  /// Null if an optional one is absent.
  const Tile* operand_if_any(std::string_view field) const;
  /// Every operand that is a tile, in order.
  std::vector<Tile> operands() const;
  const View& view(std::string_view field) const;
  const Tile& result(size_t index = 0) const { return values.define(operation.results.at(index)); }

  uint64_t integer(std::string_view field) const;
  /// The name of an enum's value. Empty if there is no such field.
  std::string_view choice(std::string_view field) const;
  bool flag(std::string_view flag_name) const;
  bool is_signed(std::string_view field = "signedness") const { return choice(field) == "signed"; }
  const std::string& text(std::string_view field) const;
};

/// Nested loops over a shape.
void for_each_element(Writer& out, std::span<const int64_t> shape,
                      const std::function<void(const Expressions&)>& body);
/// Sets each element, by its index.
void fill(Writer& out, const Tile& target,
          const std::function<Expression(const Expression&)>& value);
void copy(Writer& out, const Tile& target, const Tile& source);

/// How one kind of operation is lowered.
struct Lowering {
  std::string_view name;
  void (*lower)(const Step&);
};

/// False if the operation is not of this kind.
bool lower_elementwise(const Step& step);
std::span<const Lowering> shape_lowerings();
std::span<const Lowering> memory_lowerings();
std::span<const Lowering> message_lowerings();
void lower_product(const Step& step);

}  // namespace plumbline::compiler::loops
