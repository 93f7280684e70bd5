#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "model/chain.h"
#include "model/debug_type.h"
#include "support/flat_map.h"

namespace llvm {
class DWARFDie;
class DWARFFormValue;
class DWARFUnit;
}  // namespace llvm

namespace plumbline::dwarf {

/// Reads the types that DIEs refer to, each once.
class TypeReader {
 public:
  TypeReader(TypeTable& table, NameTally& names) : table_(table), names_(names) {}

  /// It and all behind it are read on return. `reference` is an attribute of `die`.
  const DebugType* type_at(const llvm::DWARFDie& die, const llvm::DWARFFormValue& reference);

 private:
  struct Pending {
    llvm::DWARFUnit* unit;
    uint64_t offset;
    DebugType* type;
  };

  const DebugType* enter(const llvm::DWARFDie& die, const llvm::DWARFFormValue& reference);
  void read(const llvm::DWARFDie& die, DebugType& type);
  void read_child(const llvm::DWARFDie& child, DebugType& type);
  void read_variant_part(const llvm::DWARFDie& part, DebugType& type);
  void add_member(const llvm::DWARFDie& die, Member::Role role, DebugType& type);

  TypeTable& table_;
  NameTally& names_;
  FlatMap<uint64_t, const DebugType*> by_offset_;
  std::vector<Pending> pending_;
};

/// The value of an attribute that holds a number, with its sign if its form has one.
int64_t constant_in(const llvm::DWARFFormValue& value);

}  // namespace plumbline::dwarf
