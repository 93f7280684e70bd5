#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "support/error.h"
#include "tileir/operations.h"
#include "tileir/types.h"
#include "tileir/version.h"

/// A Tile IR module in memory. It keeps the file's tables and their order, so that writing what
/// was read gives the same bytes.
namespace plumbline::tileir {

enum class StringId : uint32_t {};
enum class ConstantId : uint32_t {};
/// Unique within a function, unlike the file's numbers, which sibling blocks reuse.
enum class ValueId : uint32_t {};
/// Counts from 1.
enum class DebugId : uint32_t {};
constexpr DebugId kUnknownLocation{0};

template <typename Id, typename Item, uint32_t FirstId = 0>
class Table {
 public:
  explicit Table(std::string_view item_name) : item_name_(item_name) {}

  Id add(Item item) {
    items_.push_back(std::move(item));
    return static_cast<Id>(items_.size() - 1 + FirstId);
  }
  const Item& operator[](Id id) const { return items_[index_of(static_cast<uint64_t>(id))]; }
  Item& operator[](Id id) { return items_[index_of(static_cast<uint64_t>(id))]; }
  const std::vector<Item>& items() const { return items_; }

  /// Throws Error if the table has no such item.
  Id id(uint64_t number) const { return static_cast<Id>(index_of(number) + FirstId); }

 private:
  size_t index_of(uint64_t number) const {
    if (number - FirstId >= items_.size()) fail("{} {} does not exist", item_name_, number);
    return number - FirstId;
  }

  std::string_view item_name_;
  std::vector<Item> items_;
};

/// The values are the tags in bytecode.
enum class AttributeKind : uint8_t {
  kInteger = 1,
  kFloat = 2,
  kBool = 3,
  kType = 4,
  kString = 5,
  kArray = 6,
  kDivBy = 8,
  kSameElements = 9,
  kDictionary = 10,
  kHints = 11,
  kBounded = 12,
};

/// Each kind uses the fields that it needs.
struct Attribute {
  AttributeKind kind = AttributeKind::kArray;
  TypeId type{};
  StringId string{};
  /// A number's bit pattern, or a divisor.
  uint64_t value = 0;
  /// The bounds of kBounded; `every` and `along` of kDivBy.
  std::optional<int64_t> first;
  std::optional<int64_t> second;
  std::vector<int64_t> numbers;
  /// A dictionary has a key for each item.
  std::vector<StringId> keys;
  std::vector<Attribute> items;
};

struct DiUnknown {};
struct DiCompileUnit {
  DebugId file;
};
struct DiFile {
  StringId name;
  StringId directory;
};
struct DiLexicalBlock {
  DebugId scope;
  DebugId file;
  uint64_t line;
  uint64_t column;
};
struct DiLocation {
  DebugId scope;
  StringId path;
  uint64_t line;
  uint64_t column;
};
struct DiSubprogram {
  DebugId file;
  uint64_t line;
  StringId name;
  StringId linkage_name;
  DebugId compile_unit;
  uint64_t scope_line;
  uint64_t flags;
};
struct DiCallSite {
  DebugId callee;
  DebugId caller;
};

/// The index of each alternative is its tag in bytecode.
using DebugAttribute = std::variant<DiUnknown, DiCompileUnit, DiFile, DiLexicalBlock, DiLocation,
                                    DiSubprogram, DiCallSite>;

/// Empty for an absent field, and for results, counts and regions, which Operation holds itself.
/// Flags hold no presence bits. One operand is a list of one.
using Field = std::variant<std::monostate, uint64_t, StringId, ConstantId, std::vector<int64_t>,
                           std::vector<ValueId>, Attribute>;

struct Operation;

struct Block {
  std::vector<ValueId> arguments;
  std::vector<Operation> operations;
};

/// One block, or none for an `if` without `else`.
using Region = std::vector<Block>;

struct Operation {
  const OperationSpec* spec = nullptr;
  /// One for each of `spec->fields`.
  std::vector<Field> fields;
  std::vector<ValueId> results;
  std::vector<Region> regions;
  DebugId location = kUnknownLocation;

  const Field& field(std::string_view name) const { return fields[spec->field_index(name)]; }
};

struct Function {
  StringId symbol{};
  TypeId signature{};
  bool is_private = false;
  bool is_entry = true;
  std::optional<Attribute> hints;
  Attribute parameter_attributes;
  /// Without a list, every location is unknown.
  bool has_debug_list = true;
  DebugId location = kUnknownLocation;
  Table<ValueId, TypeId> value_types{"value"};
  /// The body's arguments are the parameters.
  Block body;
};

struct Global {
  StringId name{};
  TypeId type{};
  ConstantId value{};
  uint64_t alignment = 0;
  uint64_t visibility = 0;
  uint64_t is_constant = 0;
};

struct Module {
  Version version = kNewestVersion;
  Table<StringId, std::string> strings{"string"};
  Table<TypeId, Type> types{"type"};
  Table<ConstantId, std::string> constants{"constant"};
  Table<DebugId, DebugAttribute, 1> debug_attributes{"debug attribute"};
  std::vector<Global> globals;
  std::vector<Function> functions;
  std::optional<StringId> producer;
};

/// Calls `visit` on each operation in encoded order: an operation, then those in its regions.
template <typename AnyBlock, typename Visit>
void walk(AnyBlock& block, const Visit& visit) {
  for (auto& operation : block.operations) {
    visit(operation);
    for (auto& region : operation.regions) {
      for (auto& inner : region) walk(inner, visit);
    }
  }
}

/// The value of a `constant` operation whose elements are all the same.
std::optional<Constant> uniform_value(const Module& module, const Function& function,
                                      const Operation& operation);

}  // namespace plumbline::tileir
