#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "expand/source_variables.h"
#include "loops/expression.h"

namespace plumbline::compiler::loops {

/// DWARF's number for a pointer that may lead to any memory of a GPU.
constexpr unsigned kGenericAddressClass = 12;

/// A type as a debugger shows it.
struct DebugType {
  struct Member;

  /// Empty for void.
  std::string name;
  /// The size of a struct; or else of one number, which is also what a pointer leads to.
  uint64_t bits = 0;
  /// DWARF's name for the encoding, without `DW_ATE_`. Empty for a struct.
  std::string_view encoding;
  bool is_pointer = false;
  unsigned address_class = kGenericAddressClass;
  /// What holds one element.
  Type storage;
  /// The extents of an array of all the above, outermost first.
  std::vector<int64_t> counts;
  std::vector<Member> members;
  std::vector<std::pair<std::string, int64_t>> enumerators;

  uint64_t element_count() const;
  uint64_t total_bits() const { return element_count() * (is_pointer ? 64 : bits); }
};

struct DebugType::Member {
  std::string name;
  DebugType type;
  uint64_t bit_offset = 0;
};

/// The type of one number or pointer. `declared` may be null, as bytecode has neither names nor
/// signs.
DebugType debug_type_of(Type storage, const tileir::TypeInfo& format, const DType* declared);

/// A struct is laid out as in C.
DebugType debug_type_of(const VariableType& type);

}  // namespace plumbline::compiler::loops
