#pragma once

#include <string_view>
#include <unordered_map>

#include "readers/dwarf/dies.h"
#include "readers/dwarf/types_llvm.h"

namespace plumbline::dwarf {

/// Reads the DIEs of variables and parameters.
class VariableReader {
 public:
  /// `lists` is `.debug_loc`.
  VariableReader(std::string_view lists, TypeReader& types, NameTally& names)
      : lists_(lists), types_(types), names_(names) {}

  /// False for one that is only declared, and defined elsewhere.
  bool read(const llvm::DWARFDie& die, VariableDie& into, size_t origins_followed = 0);

 private:
  void inherit(const llvm::DWARFDie& die, const llvm::DWARFFormValue& reference,
               size_t origins_followed, VariableDie& into);
  void read_location(const llvm::DWARFDie& die, const llvm::DWARFFormValue& value,
                     Variable& variable);
  void read_list(uint64_t offset, uint64_t base, Variable& variable);

  std::string_view lists_;
  TypeReader& types_;
  NameTally& names_;
  /// By the number that refers to each.
  std::unordered_map<uint64_t, VariableDie> origins_;
  size_t entries_ = 0;
};

}  // namespace plumbline::dwarf
