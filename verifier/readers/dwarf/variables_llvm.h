#pragma once

#include <deque>
#include <string_view>
#include <vector>

#include "readers/dwarf/dies.h"
#include "readers/dwarf/types_llvm.h"
#include "support/flat_map.h"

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
  /// What a variable may leave to its abstract origin.
  struct Origin {
    std::string name;
    const DebugType* type = nullptr;
    std::optional<uint64_t> decl_file;
    uint64_t line_program = 0;
    uint32_t line = 0;
    bool is_artificial = false;
  };

  const Origin& origin_of(const llvm::DWARFDie& die, const llvm::DWARFFormValue& reference,
                          size_t origins_followed);
  void inherit(const llvm::DWARFDie& die, const llvm::DWARFFormValue& reference,
               size_t origins_followed, VariableDie& into);
  void read_location(const llvm::DWARFDie& die, const llvm::DWARFFormValue& value,
                     Variable& variable);
  void read_list(uint64_t offset, uint64_t base);

  std::string_view lists_;
  TypeReader& types_;
  NameTally& names_;
  /// The offsets of the origins that have been read, in their order.
  FlatSet<uint64_t> origin_offsets_;
  std::deque<Origin> origins_;
  /// The list in hand, whose length is known only at its end.
  std::vector<Location> listed_;
  size_t entries_ = 0;
};

}  // namespace plumbline::dwarf
