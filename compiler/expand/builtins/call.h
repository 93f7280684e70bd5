#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "expand/operations/arithmetic.h"
#include "expand/operations/arrays.h"
#include "expand/values/binding.h"

namespace plumbline::compiler {

class Call;
class Expansion;

struct Builtin {
  /// "load", or "Tile.reshape" for a method.
  std::string_view name;
  /// As in Python, without commas, and with "?" for a default: "x / axis? * keepdims?".
  std::string_view signature;
  Value (*run)(Call&);
};

/// One call of a built-in. It has no frame: what it inserts is on its caller's line.
/// Each accessor takes a parameter's name, and rejects an argument of another kind.
class Call {
 public:
  Call(const Builtin& builtin, Arguments arguments, Expansion& state);

  /// Without its class.
  std::string_view name() const { return name_; }
  Expansion& state() const { return *state_; }
  Builder& builder() const;
  Value invoke(const Value& function, Values arguments) const;

  /// None if it was not given, or the built-in has no such parameter.
  const Value& operator[](std::string_view parameter) const;
  /// Even as None.
  bool was_given(std::string_view parameter) const;
  bool has(std::string_view parameter) const { return !(*this)[parameter].is_none(); }

  const Value& numeric(std::string_view parameter) const;
  Tile tile(std::string_view parameter) const;
  const Scalar& scalar(std::string_view parameter) const;
  int64_t integer(std::string_view parameter) const;
  /// From a tuple, or one integer.
  Shape integers(std::string_view parameter) const;
  bool flag(std::string_view parameter, bool otherwise = false) const;
  const std::string& text(std::string_view parameter) const;
  const DType* dtype(std::string_view parameter) const;
  const Group& group(std::string_view parameter, GroupKind kind, std::string_view phrase) const;
  Array array(std::string_view parameter) const;
  /// The value of a member of the enumeration `type`.
  std::string_view choice(std::string_view parameter, std::string_view type,
                          std::string_view otherwise) const;
  /// One integer for each of `rank` axes, or tile of them if `allows_tiles`.
  Values indices(std::string_view parameter, size_t rank, bool allows_tiles = false) const;
  /// From `rounding_mode`, `flush_to_zero` and `propagate_nan`.
  FloatOptions float_options() const;

  [[noreturn]] void expected(std::string_view parameter, std::string_view phrase) const;

 private:
  std::string_view name_;
  Expansion* state_;
  std::vector<Parameter> parameters_;
  std::vector<std::optional<Value>> values_;
};

/// A negative axis counts from the last.
size_t normal_axis(int64_t axis, size_t rank);

}  // namespace plumbline::compiler
