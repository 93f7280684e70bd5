#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "expand/program.h"
#include "expand/values/scalar.h"

/// What a Python expression stands for while a kernel is expanded.
namespace plumbline::compiler {

struct Builtin;
struct Class;
struct Closure;
struct SourceModule;
struct Value;

using Shape = std::vector<int64_t>;

/// Known at compile time. It becomes a `constant` at each use, located where it was written.
struct Number {
  Scalar scalar;
  /// Null for a plain Python number, which takes the dtype of what it meets.
  const DType* dtype = nullptr;
  Origin origin;

  /// Equal numbers have the same bits, wherever they were written.
  bool operator==(const Number& other) const;
};

/// Known at run time. A scalar has no dimensions.
struct Tile {
  tileir::ValueId id{};
  const DType* dtype = nullptr;
  Shape shape;

  bool operator==(const Tile&) const = default;
};

/// Each comment lists the items. One form for all lets control flow merge any of them.
enum class GroupKind : uint8_t {
  kTuple,
  kList,
  kDict,             // a tuple of key and value for each entry
  kSlice,            // start, stop, step
  kRange,            // start, stop, step
  kUnrolled,         // what `static_iter` was given
  kFormatted,        // strings, and a tuple of tile and specification for each run-time value
  kMethod,           // function, object
  kFrozenClosure,    // closure, tuple of its variables, tuple of its defaults
  kArray,            // pointer, tuple of extents, tuple of strides
  kArrayList,        // pointer to the table, length, ArrayLayout
  kTiledView,        // array, Shape of a tile, Shape of a step, padding mode
  kRawMemory,        // pointer
  kIndexSlice,       // start, length
  kByTarget,         // as a dict
  kKernelOptions,    // as a dict
  kKernel,           // function, options
  kMulticastArray,   // as an array
  kInstance,         // class, then each field
  kPartial,          // function, tuple of arguments, dict of keywords
  kManager,          // the same, for a call of the next kind
  kManagerFunction,  // the generator under `@contextmanager`
  kStaticFunction,   // a function that runs as plain Python
  kProperty,         // its getter
  kStaticMethod,     // function
  kClassMethod,      // function
  kFieldOptions,     // as a dict: what `dataclasses.field` was given
};

class Group {
 public:
  /// Rejects one so large or deep that walking it would not end soon.
  Group(GroupKind kind, std::vector<Value> items);

  GroupKind kind() const { return kind_; }
  const std::vector<Value>& items() const { return *items_; }
  const Value& operator[](size_t index) const;
  /// How many values it holds, at any depth.
  size_t weight() const { return weight_; }
  bool operator==(const Group& other) const;

 private:
  GroupKind kind_;
  uint32_t depth_ = 1;
  size_t weight_ = 1;
  std::shared_ptr<const std::vector<Value>> items_;
};

constexpr size_t kItemLimit = 200'000;

/// What is known of an array before the launch.
struct ArrayLayout {
  const DType* element = nullptr;
  /// tileir::kDynamicExtent where only the launch tells.
  Shape shape;
  bool is_aligned = false;
  const DType* index = nullptr;
  /// A write goes to its copy on each GPU of a group.
  bool is_multicast = false;

  bool operator==(const ArrayLayout&) const = default;
};

/// A member of MemoryOrder, MemoryScope, PaddingMode or RoundingMode.
struct EnumMember {
  std::string_view type;
  std::string_view name;
  std::string_view value;

  bool operator==(const EnumMember&) const = default;
};

/// A member of an enumeration that the program defines.
struct Enumerator {
  Class* type = nullptr;
  size_t index = 0;

  bool operator==(const Enumerator&) const = default;
};

/// What a parameter's annotation asks for.
struct Annotation {
  bool is_constant = false;
  bool is_64_bit = false;

  bool operator==(const Annotation&) const = default;
};

/// A module or class of a library that plumbc knows, such as `cuda.tile`.
struct Library {
  std::string name;

  bool operator==(const Library&) const = default;
};

/// Anything of a library that plumbc does not know. Naming it is fine; using it is not.
struct HostObject {
  std::string name;
  /// It comes from a module that is not on the import path.
  bool is_missing = false;

  bool operator==(const HostObject&) const = default;
};

/// In a variable that control flow left without one type. Reading it is the error.
struct Unusable {
  std::string reason;

  bool operator==(const Unusable&) const = default;
};

struct Value
    : std::variant<NoneLiteral, EllipsisLiteral, Number, Tile, std::string, Group, Shape,
                   const DType*, const Closure*, const Builtin*, SourceModule*, ArrayLayout,
                   EnumMember, Class*, Enumerator, Annotation, Library, HostObject, Unusable> {
  using variant::variant;

  /// Null if it is something else.
  template <typename Kind>
  const Kind* as() const {
    return std::get_if<Kind>(this);
  }
  template <typename Kind>
  bool is() const {
    return as<Kind>() != nullptr;
  }
  template <typename Kind>
  const Kind& get() const {
    return std::get<Kind>(*this);
  }
  const Group* as(GroupKind kind) const;
  /// A tuple or a list.
  const Group* as_sequence() const;

  bool is_none() const { return is<NoneLiteral>(); }
  bool is_numeric() const { return is<Number>() || is<Tile>(); }
  /// Nothing unless it is a constant integer, or boolean, of at most 64 bits.
  std::optional<int64_t> as_integer() const;
  /// Whether it holds no tile, at any depth.
  bool is_constant() const;
};

using Values = std::vector<Value>;

Value integer(Integer number);
Value boolean(bool truth);
Value tuple(Values items);
Value tuple_of(const Shape& shape);

/// From tuples of key and value. A later one replaces an earlier one with its key.
Value dictionary_of(const Values& entries);

/// Null if the dict has no such key.
const Value* find_entry(const Group& dictionary, const Value& key);

/// For a message: "a float32 tile of shape (64,)".
std::string describe(const Value& value);
std::string describe(const Shape& shape);

}  // namespace plumbline::compiler
