#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/chain.h"
#include "model/debug_type.h"
#include "support/range.h"

namespace plumbline {

/// What a location expression means, with what the code says of that place.
struct Storage {
  enum class Kind : uint8_t {
    /// A register of PTX, also in a cubin; or a value of LLVM IR.
    kRegister,
    /// On the stack, from the start of the depot of the PTX. In LLVM IR each `alloca` is a frame of
    /// its own, and `name` says which.
    kFrame,
    /// The offset counts from the first parameter.
    kParameter,
    kSymbol,
    /// In memory, at the address that the register holds.
    kIndirect,
    /// The offset is the value.
    kConstant,
    /// A number that is taken as an address, as nothing says that it is the value.
    kBareNumber,
    /// For these two, `name` says why.
    kNotUnderstood,
    kMalformed,
  };

  Kind kind = Kind::kRegister;
  /// The memory that the code puts it in. kNone if that is not known.
  AddressClass space = AddressClass::kNone;
  bool is_declared = true;
  std::string name;
  int64_t offset = 0;
  /// The bytes of the register, the frame or the symbol; where the parameter ends.
  std::optional<uint64_t> capacity;
  /// In LLVM IR, what the code keeps there. Null if that is not known.
  const DebugType* code_type = nullptr;

  bool is_in_memory() const {
    return kind == Kind::kFrame || kind == Kind::kParameter || kind == Kind::kSymbol ||
           kind == Kind::kIndirect;
  }
  bool names_register() const { return kind == Kind::kRegister || kind == Kind::kIndirect; }
  bool is_understood() const { return kind < Kind::kNotUnderstood; }
};

std::string_view to_string(Storage::Kind kind);
std::optional<Storage::Kind> parse_storage_kind(std::string_view name);

/// "%r4", "frame+8", "constant 5". The same in PTX and in its cubin.
std::string describe(const Storage& storage);

struct Location {
  /// Places, as instructions have them. A single location has all.
  Range range;
  Storage storage;
  /// One of its addresses is not in the function. Its range is then empty.
  bool is_stray = false;
  /// That is only because one is 0.
  bool has_null_address = false;
};

struct Variable {
  /// Empty for a parameter without one.
  std::string name;
  const DebugType* type = nullptr;
  /// A parameter's place, from 1; 0 for a local.
  uint32_t argument = 0;
  /// An index into DebugGraph::scopes. Nothing for the function's own scope, and for a global.
  std::optional<uint32_t> scope;
  /// The innermost inlined call among those around it.
  std::optional<uint32_t> call;
  /// The function whose source declares it. Null for a global that none does.
  const Subprogram* owner = nullptr;
  /// The file and line of its declaration. Null and 0 where they are not stated.
  const SourcePath* file = nullptr;
  uint32_t line = 0;
  AddressClass address_class = AddressClass::kNone;
  /// It has one place for the whole run, as what is `static` or `__shared__` has.
  bool is_static = false;
  /// The compiler says that it made it.
  bool is_artificial = false;
  bool has_list = false;
  std::vector<Location> locations;

  /// The first location that covers a place, as a debugger takes it; or null.
  const Storage* storage_at(uint64_t place) const;
};

/// For a sentence: `"total"`, or `"doubled" of twice` for one of an inlined call.
std::string describe(const Variable& variable);

/// The first 8 bytes of a register's name, which are all that an expression can spell.
using RegisterKey = uint64_t;

RegisterKey key_of_register(std::string_view name);
std::string name_of_register(RegisterKey key);

/// Where a cubin keeps one word of a PTX register, for a while.
struct RegisterPlace {
  RegisterKey key = 0;
  Range range;
  /// With its class in the top byte, as docs/formats.md has it.
  uint32_t place = 0;
  /// Which 32 bits of the register.
  uint8_t word = 0;
};

}  // namespace plumbline
