#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "expand/values/dtype.h"
#include "tileir/module.h"

/// The variables of the source, for a back end that describes them to a debugger.
namespace plumbline::compiler {

/// A type as a debugger shows it.
struct VariableType {
  enum class Kind : uint8_t {
    /// One value of Tile IR: a tile, or without a shape a scalar.
    kTile,
    /// As many scalars as the shape says, in one array.
    kScalars,
    /// One int32, whose numbers have names.
    kEnumeration,
    kStruct,
  };
  struct Member;

  Kind kind = Kind::kTile;
  /// The name of a struct or an enumeration.
  std::string name;
  const DType* dtype = nullptr;
  std::vector<int64_t> shape;
  std::vector<Member> members;
  std::vector<std::pair<std::string, int64_t>> enumerators;
  /// A struct of a pointer, its extents and its strides.
  bool is_array = false;

  bool operator==(const VariableType& other) const;
  /// How many values of Tile IR make one of it.
  size_t value_count() const;
};

struct VariableType::Member {
  std::string name;
  VariableType type;

  bool operator==(const Member&) const = default;
};

/// A name of one call, with one of the types that it has there.
struct SourceVariable {
  enum class Home : uint8_t {
    /// The name has no other type, so the variable is known in the whole call.
    kFunction,
    /// The variable is known only in the blocks where the name has this type.
    kBlock,
    /// One of the kernel's own parameters has the name, the type and the value throughout.
    kKernelParameter,
  };

  std::string name;
  /// An index into Locations::calls.
  uint32_t call = 0;
  VariableType type;
  /// Where it first gets a value.
  uint32_t line = 0;
  /// The variable's place among the parameters of its call, from 1; 0 for a local.
  uint32_t argument = 0;
  Home home = Home::kFunction;
  /// No other variable of the call has its name.
  bool is_only_type = true;
};

/// An operation of the compiler's own, which no bytecode has. Each lists some variables, and may
/// have their values as its operands. No pass moves or removes one, so none can leave a value
/// stale.
enum class Marker : uint8_t {
  /// A call begins, and its variables get these values.
  kEntry,
  kAssignment,
  /// Paths meet, and the variable has this value, perhaps of another type than on each of them.
  kMerge,
  /// From here on, these variables have a value.
  kScope,
  /// As kScope, where a statement begins.
  kStatement,
  /// After that, for a trace: the values that they have.
  kValues,
};

const tileir::OperationSpec& spec_of(Marker marker);
/// Nothing for any other operation.
std::optional<Marker> marker_of(const tileir::OperationSpec& spec);
/// Indices into Program::variables.
const std::vector<int64_t>& variables_of(const tileir::Operation& marker);
/// The variables that some marker lists. Expansion may have thrown away the code of others.
std::set<size_t> marked_variables(const tileir::Function& kernel);

/// How much expansion keeps of the source's variables.
enum class VariableUse : uint8_t { kNone, kDescribe, kTrace };

}  // namespace plumbline::compiler
